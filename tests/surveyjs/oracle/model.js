// survey-core with a stopped clock, no network and no chatter.
import { readFileSync } from "node:fs";

process.env.TZ = "UTC";
delete globalThis.fetch;
console.warn = () => {};

/** What the Python side sent on standard input. */
export const request = JSON.parse(readFileSync(0, "utf8"), (key, value) =>
  key === "choicesByUrl" ? undefined : value,
);

/** The package that `request.core` names: the one that respondents run, or the reference. */
export const core = await import(request.core ?? "survey-core-reference");
const { ComponentCollection, Model } = core;

// Only later versions take a model's `dateProvider`.
const stoppedAt = Date.parse(request.now);
core.settings.onDateCreated = (date, _reason, value) => (value ? date : new Date(stoppedAt));

export const copy = (value) => JSON.parse(JSON.stringify(value));

export function load(form, { isExhaustive = true } = {}) {
  for (const type of form.questionTypes ?? []) {
    const types = ComponentCollection.Instance;
    if (!types.getCustomQuestionByName(type.name)) types.add(copy(type));
  }
  const model = new Model();
  model.dateProvider = { now: () => stoppedAt };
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
