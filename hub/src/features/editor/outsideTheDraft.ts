/** What the builder knows of a form besides its draft. Until it arrives, the builder does without. */
import {
  QuestionNamesDocument,
  VariableQuestionsDocument,
  VersionDefinitionsDocument,
  type FormFieldsFragment,
} from "@formgate/client";
import { useCallback } from "react";
import { request } from "../../app/api";
import { useLookup } from "../../app/useLookup";
import { isJsonObject, type JsonObject } from "../../survey/json";
import { takenNames } from "../builder/definition/names";
import { allows } from "../forms/tabs";
import { useMayReadPeople } from "../variables/people";

/** Answers may be stored under these. */
export function usePublishedNames(form: FormFieldsFragment): readonly string[] {
  const latest = allows(form, "EDIT") && form.activeVersion?.id;
  const mayListQuestions = allows(form, "VIEW_SUBMISSIONS");
  const ask = useCallback(async () => {
    if (!latest) return undefined;
    if (!mayListQuestions) {
      // Much more to load, so only for those who have no other way.
      const { formVersions } = await request(VersionDefinitionsDocument, { formId: form.id });
      return formVersions.flatMap(({ version }) => [
        ...takenNames(version.definition as JsonObject, []),
      ]);
    }
    const { questions } = await request(QuestionNamesDocument, { formId: form.id });
    return questions.flatMap(({ name }) => name.toLowerCase().split("__"));
  }, [form.id, latest, mayListQuestions]);
  return useLookup(ask) ?? [];
}

/** The audience's properties, as a definition with a question for each. */
export function useAudienceQuestions(form: FormFieldsFragment): JsonObject {
  const formId = useMayReadPeople(form) && form.id;
  const ask = useCallback(async () => {
    if (!formId) return undefined;
    return (await request(VariableQuestionsDocument, { formId })).audienceVariables.definition;
  }, [formId]);
  const definition = useLookup(ask);
  return isJsonObject(definition) ? definition : {};
}
