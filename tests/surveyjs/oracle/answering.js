// A seeded respondent, who gives plausible answers and now and then makes a mistake.
import { request } from "./model.js";

let state = request.seed;

/** mulberry32 */
export function random() {
  state = (state + 0x6d2b79f5) | 0;
  let t = Math.imul(state ^ (state >>> 15), 1 | state);
  t = (t + Math.imul(t ^ (t >>> 7), 61 | t)) ^ t;
  return ((t ^ (t >>> 14)) >>> 0) / 2 ** 32;
}

const int = (low, high) => low + Math.floor(random() * (high - low + 1));
export const pick = (items) => items[int(0, items.length - 1)];
const shuffle = (items) =>
  items
    .map((item) => [random(), item])
    .sort((a, b) => a[0] - b[0])
    .map(([, item]) => item);

const TEXTS = ["Ada", "ada", "ann@example.org", "42", "7", "12345", "AB", "ABC123", "5551234567"];
const KEYS = { 9: "0123456789", a: "abC", "#": "x7" };
const PIXEL = "data:image/png;base64,AAAA";
const pad = (number) => String(number).padStart(2, "0");
// Never near the stopped clock, where the server allows for time zones and survey-core doesn't.
const date = () => `${pick([1950, 2001, 2015, 2025, 2026])}-${pad(int(2, 12))}-${pad(int(1, 28))}`;
const INPUTS = {
  number: (q) => int(Math.ceil(+q.min || 0), +q.max || (+q.min || 0) + pick([3, 10, 100])),
  range: (q) => int(+q.min || 0, +q.max || 100),
  date,
  "datetime-local": () => `${date()}T10:30`,
  month: () => date().slice(0, 7),
  time: () => `${pad(int(0, 23))}:30`,
};
const enabled = (items) => items.filter((item) => item.isEnabled !== false).map((i) => i.value);

function unmasked({ maskType, maskSettings: mask }) {
  if (maskType === "pattern")
    return mask.pattern.replace(/./g, (key) => (key in KEYS ? pick(KEYS[key]) : ""));
  if (maskType !== "datetime") return int(1, pick([500, 5000, 2e6])) + pick([0, 0, 0.5, 0.25]);
  const time = mask.hasTimePart && `${pad(int(1, 23))}:${pick(["00", "30"])}`;
  return [mask.hasDatePart && date(), time].filter(Boolean).join("T");
}

function plausible(q) {
  const type = q.getType();
  if (type === "text" && !q.maskTypeIsEmpty) return q.maskSettings.getMaskedValue(unmasked(q));
  if (type === "text" || type === "comment")
    return INPUTS[q.inputType]?.(q) ?? pick(TEXTS).slice(0, q.getMaxLength() || undefined);
  if (type === "boolean") return pick([q.getValueTrue(), q.getValueFalse()]);
  if (type === "rating") return pick(enabled(q.visibleRateValues));
  if (type === "slider") return q.sliderType === "range" ? [q.min, q.max] : pick([q.min, q.max]);
  if (type === "file") return [{ name: "a.png", type: "image/png", content: PIXEL }];
  if (type === "signaturepad") return PIXEL;
  if (type === "matrix") {
    const cell = () =>
      q.isMultiSelect ? [pick(enabled(q.visibleColumns))] : pick(enabled(q.visibleColumns));
    return Object.fromEntries(
      q.visibleRows.filter(() => random() < 0.9).map((r) => [r.name, cell()]),
    );
  }
  if (!q.visibleChoices) return undefined;
  const values = enabled(q.visibleChoices.filter((choice) => choice !== q.selectAllItem));
  if (type === "ranking" && !q.selectToRankEnabled) return shuffle(values);
  if (!q.isValueArray && !q.multiSelect) return pick(values);
  const chosen = shuffle(values).slice(0, int(1, q.maxSelectedChoices || 3));
  const alone = chosen.find((value) => q.getItemByValue(value)?.isExclusive);
  return alone === undefined ? chosen : [alone];
}

function answer(q, value = plausible(q)) {
  // As dragging does. Without it, a carried ranking is emptied when its choices are redrawn.
  if (q.getType() === "ranking") q.isValueSetByUser = true;
  if (q.maskTypeIsEmpty === false) q.inputValue = value;
  else if (q.visibleChoices && "renderedValue" in q && q.getType() !== "rating")
    q.renderedValue = value;
  else q.value = value;
  // A value out of range is held back from the data, where the server couldn't see it.
  if (q.isMinMaxType) q.data.setValue(q.getValueName(), value);
  if (q.isOtherSelected && random() < 0.9) q.otherValue = "Something else";
  if (q.showCommentArea && random() < 0.5) q.comment = "A remark";
  for (const item of q.visibleChoices ?? [])
    if (item !== q.otherItem && q.isCommentShowing?.(item) && random() < 0.8)
      q.setCommentValue(item, "Because");
}

function children(q) {
  if (q.getType() === "paneldynamic") return q.visiblePanels.flatMap((panel) => panel.questions);
  if (q.contentPanel) return q.contentPanel.questions;
  if (q.contentQuestion) return [q.contentQuestion];
  if (q.getType() === "multipletext") return q.items.map((item) => item.editor);
  if (!q.isDescendantOf("matrixdropdownbase")) return undefined;
  return q.visibleRows.flatMap((row) => {
    row.showDetailPanel();
    return [...row.cells.map((cell) => cell.question), ...(row.detailPanel?.questions ?? [])];
  });
}

function changeRows(q) {
  if (q.getType() === "paneldynamic")
    for (let more = int(0, 2); more && q.canAddPanel; more--) q.addPanel();
  if (q.getType() !== "matrixdynamic") return;
  if (q.canAddRow && random() < 0.3) q.addRow();
  while (q.canRemoveRows && random() < 0.2) q.removeRow(q.rowCount - 1, false);
}

const revealed = (q) =>
  (q.choices ?? []).flatMap((choice) => (choice.isPanelShowing ? choice.panel.questions : []));
const isOpen = (q) => q.isVisible && q.isParentVisible && !q.isReadOnly;

/** Answers each question once, those that earlier answers reveal included, while `stays()`. */
export function fill(list, stays, carelessness, seen = new Set()) {
  for (let q; stays() && (q = list().find((next) => !seen.has(next) && isOpen(next)));) {
    seen.add(q);
    changeRows(q);
    if (children(q)) fill(() => children(q), stays, carelessness, seen);
    else if (q.hasInput && random() < carelessness) blunder(q);
    else if (q.hasInput && (q.isRequired || random() < 0.85)) {
      for (let attempt = 0; attempt < 25 && stays(); attempt++) {
        answer(q);
        if (q.validate(false)) break;
      }
      const asked = q;
      fill(() => revealed(asked), stays, carelessness, seen);
    }
  }
}

const WRONG = { number: [-1e6, 1e9, 2.5], date: ["1800-01-01", "2999-01-01"], text: ["?", "-1"] };

/** Leaves the question out, or keeps the first answer that comes to mind. */
function blunder(q) {
  if (random() < 0.4) return;
  const wrong = q.getType() === "text" && q.maskTypeIsEmpty && WRONG[q.inputType];
  answer(q, wrong && random() < 0.7 ? pick(wrong) : undefined);
}
