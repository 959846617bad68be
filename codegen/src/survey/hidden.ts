import { settings, type Question, type SurveyModel } from "survey-core";
import { applyEdits, editsBetween, isSame, valueAt } from "../model/edits.js";
import type { JsonObject } from "../model/json.js";
import { placesIn } from "../model/places.js";

/** The answers to send on completion: without the hidden ones, and with totals that leave them out. */
export function cleaned(spareModel: () => SurveyModel, answers: JsonObject): JsonObject {
  const shown = withoutHidden(spareModel(), answers);
  return isSame(shown, answers) ? shown : recomputed(spareModel(), shown);
}

/** SurveyJS leaves expressions as they were before it cleared what they read. */
function recomputed(spare: SurveyModel, answers: JsonObject): JsonObject {
  spare.data = structuredClone(answers);
  const computed = [
    ...spare.calculatedValues.map(({ name }) => [name]),
    ...[...placesIn(spare.getAllQuestions())].flatMap(([question, path]) => {
      if (question.isDescendantOf("expression")) return [path];
      if (!question.isDescendantOf("matrixdropdownbase")) return [];
      return [[...path.slice(0, -1), String(path.at(-1)) + settings.matrix.totalsSuffix]];
    }),
  ];
  const fresh: unknown = spare.data;
  spare.dispose();
  const edits = computed
    .filter((path) => valueAt(answers, path) !== undefined)
    .map((path) => ({ path, value: valueAt(fresh, path) ?? null }));
  return applyEdits(answers, edits);
}

/** What SurveyJS would send. It cleans only by completing, so this uses up `spare`. */
function withoutHidden(spare: SurveyModel, answers: JsonObject): JsonObject {
  Object.assign(spare, { cookieName: "", surveyPostId: "" });
  spare.onNavigateToUrl.add((_, options) => (options.allow = false));
  spare.data = structuredClone(answers);
  // Rows are built when first asked for, and only built rows are cleaned.
  spare.getAllQuestions(false, false, true);
  // Loading may have filled in defaults, so only what completing changes is carried over.
  const loaded: unknown = structuredClone(spare.data);
  spare.doComplete();
  // Clearing a cell of a row that only `spare` has would add that row.
  const cleaning = editsBetween(spare, loaded, spare.data).filter(
    ({ path, value }) => value !== null || valueAt(answers, path) !== undefined,
  );
  spare.dispose();
  return applyEdits(answers, cleaning);
}

/**
 * Shows the form as the server sees it, where hidden answers don't steer the logic. One that
 * nothing refers to steers nothing, and stays in case its question comes back.
 */
export function dropSteeringAnswers(survey: SurveyModel, definition: JsonObject): void {
  const mentions = countWords(definition);
  const isInert = (question: Question): boolean =>
    !question.isVisibleInSurvey &&
    [question.name, question.getValueName()].every(
      (name) => mentions.get(name.toLowerCase()) === 1,
    );
  const questions = survey.getAllQuestions();
  // Each dropped answer can hide more questions, earlier ones too.
  for (let round = 0; round < questions.length; round++) {
    const before: unknown = survey.data;
    for (const question of questions) {
      if (!isInert(question)) question.clearValueIfInvisible("onComplete");
    }
    if (isSame(before, survey.data)) return;
  }
}

/** Splits wherever a name can begin or end. Counting too many only drops a hidden answer early. */
function countWords(definition: JsonObject): Map<string, number> {
  const counts = new Map<string, number>();
  const text = JSON.stringify(definition).toLowerCase();
  for (const word of text.split(/[{}[\]$.'"\\]|-(?:comment|total|unwrapped)/))
    counts.set(word.trim(), (counts.get(word.trim()) ?? 0) + 1);
  return counts;
}
