/** Keeps choices such as 1.1 and "1.10" apart. SurveyJS would store the first for a tap on either. */
import {
  Helpers,
  QuestionButtonGroupModel,
  QuestionMatrixModel,
  QuestionRatingModel,
  type ItemValue,
} from "survey-core";
import { isJsonObject } from "./json.js";

/** Texts that equal a number in the same list, in any form loaded so far. Usually none. */
const lookalikes = new Set<unknown>();

/** Looks through a definition, or any part of one. */
export function tellLookalikesApart(part: unknown): void {
  if (typeof part !== "object" || !part) return;
  Object.values(part).forEach(tellLookalikesApart);
  if (!Array.isArray(part)) return;
  const values = part.map((item: unknown) => (isJsonObject(item) ? item.value : item));
  const numbers = new Set(values.filter((value) => typeof value === "number"));
  for (const value of values) {
    if (typeof value !== "string" || !numbers.has(Number(value))) continue;
    if (lookalikes.size === 0) compareStrictly();
    lookalikes.add(value);
  }
}

function areLookalikes(one: unknown, other: unknown): boolean {
  return typeof one !== typeof other && (lookalikes.has(one) || lookalikes.has(other));
}

/** Expressions keep their loose comparison, which the server shares. They leave case open. */
function compareStrictly(): void {
  const areEqual = Helpers.checkIfValuesEqual.bind(Helpers);
  Helpers.checkIfValuesEqual = (one, other, options) =>
    !(options.caseSensitive && areLookalikes(one, other)) && areEqual(one, other, options);

  const { prototype } = QuestionMatrixModel;
  // oxlint-disable-next-line typescript/unbound-method -- It is called with its own `this`.
  const isCellChecked = prototype.isCellChecked;
  prototype.isCellChecked = function (row, column) {
    return !areLookalikes(row.value, column.value) && isCellChecked.call(this, row, column);
  };
  for (const buttons of [QuestionButtonGroupModel, QuestionRatingModel])
    buttons.prototype.isItemSelected = function (item: ItemValue) {
      return !areLookalikes(this.value, item.value) && item.value == this.value;
    };
  rateStrictly();
}

function rateStrictly(): void {
  const { prototype } = QuestionRatingModel;
  // oxlint-disable-next-line typescript/unbound-method -- They are called with their own `this`.
  const { getItemClass, setValueFromClick } = prototype;
  prototype.setValueFromClick = function (value: unknown) {
    // SurveyJS would take it for a second tap on the chosen point, which clears the answer.
    if (areLookalikes(this.value, value) && !this.isReadOnlyAttr) this.value = value;
    else setValueFromClick.call(this, value);
  };
  prototype.getItemClass = function (item) {
    const classes = getItemClass.call(this, item);
    if (this.isStar || !areLookalikes(this.value, item.value)) return classes;
    return classes.replace(/\S*--selected\b/g, "");
  };
}
