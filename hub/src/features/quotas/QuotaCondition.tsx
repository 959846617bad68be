import { QuotaDefinitionDocument, type FormFieldsFragment } from "@formgate/client";
import type { ReactNode } from "react";
import { useLoad } from "../../app/api";
import { isJsonObject } from "../../survey/json";
import { Loaded } from "../../ui/Loaded";
import { outlineOf } from "../builder/definition/parts";
import { subjectsFor, type Subject } from "../builder/definition/subjects";
import { ConditionEditor } from "../builder/fields/ConditionEditor";
import { useAudienceQuestions } from "../editor/outsideTheDraft";

interface Props {
  form: FormFieldsFragment;
  expression: string;
  error: ReactNode;
  onChange: (expression: string) => void;
}

/** The builder's menus, for the published version or, before there is one, the draft. */
export function QuotaCondition({ form, ...props }: Props): ReactNode {
  const audience = useAudienceQuestions(form);
  const load = useLoad(QuotaDefinitionDocument, { id: form.id, isPublished: !!form.activeVersion });
  const subjectsOf = (definition: unknown): Subject[] => {
    const outline = outlineOf(isJsonObject(definition) ? definition : {});
    return subjectsFor(outline, outline, audience);
  };
  return (
    <Loaded load={load}>
      {({ form: stored }) => (
        <ConditionEditor
          {...props}
          label="Condition"
          description="Without one, every completed response counts."
          getSubjects={() => subjectsOf(stored?.activeVersion?.definition ?? stored?.draft)}
          likeliest={(subjects) => subjects.find(({ choices }) => choices.length > 0)}
        />
      )}
    </Loaded>
  );
}
