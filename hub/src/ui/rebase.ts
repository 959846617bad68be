import type { UseFormReturnType } from "@mantine/form";

type Value = string | number | string[];

/** Fills the fields with what someone else saved, and makes the user's own changes again on top. */
export function rebase<Values extends Record<string, Value>>(
  fields: UseFormReturnType<Values>,
  theirs: Values,
): void {
  const [base, mine] = [fields.getInitialValues(), fields.getValues()];
  const entries = Object.entries(theirs).map(([name, value]) => [
    name,
    merged(base[name], mine[name], value),
  ]);
  fields.setInitialValues(theirs);
  fields.setValues(Object.fromEntries(entries) as Values);
}

function merged(base: Value | undefined, mine: Value | undefined, theirs: Value): unknown {
  if (!Array.isArray(base) || !Array.isArray(mine) || !Array.isArray(theirs))
    return mine === base ? theirs : mine;
  const kept = theirs.filter((item) => mine.includes(item) || !base.includes(item));
  return [...new Set([...kept, ...mine.filter((item) => !base.includes(item))])];
}
