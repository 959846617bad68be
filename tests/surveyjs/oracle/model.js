// survey-core with a stopped clock, no network and no chatter.
import { readFileSync } from "node:fs";
import { ComponentCollection, Model } from "survey-core-reference";

process.env.TZ = "UTC";
delete globalThis.fetch;
console.warn = () => {};

/** What the Python side sent on standard input. */
export const request = JSON.parse(readFileSync(0, "utf8"), (key, value) =>
  key === "choicesByUrl" ? undefined : value,
);

export const copy = (value) => JSON.parse(JSON.stringify(value));

export function load(form, { isExhaustive = true } = {}) {
  for (const type of form.questionTypes ?? []) {
    const types = ComponentCollection.Instance;
    if (!types.getCustomQuestionByName(type.name)) types.add(copy(type));
  }
  const model = new Model();
  model.dateProvider = { now: () => Date.parse(request.now) };
  model.randomSeed = 1;
  // As on the respondent's page: with a listener, no condition is skipped as unchanged.
  if (isExhaustive) model.onExpressionRunning.add(() => {});
  model.fromJSON(copy(form));
  // Next never blocks: pages are validated one by one, so that every error is seen.
  model.validationEnabled = false;
  return model;
}

export function reply(value) {
  process.stdout.write(JSON.stringify(value));
}
