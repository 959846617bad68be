/** What the importer has changed since the last check, and how that reads on top of the check. */
import type {
  ImportColumnFieldsFragment,
  ImportFieldsFragment,
  ImportTargetFieldsFragment,
} from "@formgate/client";
import { variableNameFor } from "../audience/properties/variableName";

export type Column = ImportColumnFieldsFragment;
export type Properties = ImportTargetFieldsFragment["properties"];
export type Options = ImportFieldsFragment["options"];
export type Settings = Omit<Options, "columns">;

/** What a column is for. */
export type Use = Pick<Column, "role" | "variableName" | "type" | "isNew" | "format">;
/** By the column's index. */
export type Uses = Record<number, Use>;

export const SKIPPED: Use = {
  role: "SKIP",
  variableName: null,
  type: null,
  isNew: false,
  format: null,
};

const USE_FIELDS = Object.keys(SKIPPED) as (keyof Use)[];

export function nameOf({ header, index }: Column): string {
  return header || `Column ${index + 1}`;
}

/** Adds changes, and forgets those that only restore what the check found. */
export function withChanges(columns: Column[], edits: Uses, changes: Uses): Uses {
  const all = { ...edits, ...changes };
  const isIdentifierMoved = Object.values(changes).some(({ role }) => role === "IDENTIFIER");
  const kept: Uses = {};
  for (const column of columns) {
    const wanted = all[column.index] ?? column;
    const isReplaced =
      isIdentifierMoved && wanted.role === "IDENTIFIER" && !(column.index in changes);
    const use = isReplaced ? SKIPPED : wanted;
    if (USE_FIELDS.some((field) => use[field] !== column[field])) kept[column.index] = use;
  }
  return kept;
}

/** Revising replaces every option, so the choices of earlier rounds are sent again. */
export function revisedOptions(
  checked: Options,
  settings: Partial<Settings>,
  edits: Uses,
): Options {
  const all = { ...checked, ...settings };
  const { createProperties, isTest, emptyCells, missingProperties, encoding, sheet } = all;
  const earlier = checked.columns
    .filter(({ index }) => !(index in edits))
    .map(({ index, role, variableName, type, format }) => ({
      index,
      role,
      variableName,
      type,
      format,
    }));
  const edited = Object.entries(edits).map(([index, use]) => choiceOf(Number(index), use));
  // Another sheet has other columns.
  const columns = sheet === checked.sheet ? [...earlier, ...edited] : [];
  const source = { encoding, sheet, headerRow: sheet === checked.sheet ? all.headerRow : null };
  const hidden = {
    includeHiddenRows: sheet === checked.sheet && all.includeHiddenRows,
    includeHiddenColumns: sheet === checked.sheet && all.includeHiddenColumns,
  };
  return { createProperties, isTest, emptyCells, missingProperties, ...source, ...hidden, columns };
}

function choiceOf(
  index: number,
  { role, variableName, type, isNew, format }: Use,
): Options["columns"][number] {
  // A column of ticks finds its property and its choice by its heading.
  if (role !== "PROPERTY") return { index, role, variableName: null, type: null, format: null };
  return { index, role, variableName, type: isNew ? type : null, format };
}

/** A new property for the column, under a name that neither a property nor another column has. */
export function newProperty(column: Column, properties: Properties, others: Use[]): Use {
  if (column.isNew && column.role === "PROPERTY") return column;
  const taken = new Set([...properties, ...others].map((each) => each.variableName?.toLowerCase()));
  // As the server names it, which keeps the year of “2024 score”.
  const name = nameOf(column);
  const stem = variableNameFor(/^\p{L}/u.test(name) ? name : `column ${name}`);
  let variableName = stem;
  for (let number = 2; taken.has(variableName); number++) variableName = `${stem}_${number}`;
  return { role: "PROPERTY", variableName, type: "TEXT", isNew: true, format: null };
}

/** The same with the type that its values suggest, if that would be a change. */
export function withSuggestedType({ suggestedType }: Column, use: Use): Use | undefined {
  const isOpen = use.isNew && use.role === "PROPERTY" && use.type === "TEXT";
  return isOpen && suggestedType !== "TEXT" ? { ...use, type: suggestedType } : undefined;
}

/** An earlier column that fills the same property. */
export function doubleOf(column: Column, columns: Column[]): Column | undefined {
  const target = ({ variableName, choice }: Column): string =>
    JSON.stringify([variableName, choice]).toLowerCase();
  if (!column.variableName) return undefined;
  return columns.find((other) => other.index < column.index && target(other) === target(column));
}
