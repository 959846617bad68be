import type { ReactNode } from "react";
import { useBuilding } from "../building";
import { isA, type Holder } from "../definition/holders";
import { nameOf, partAt, partsIn } from "../definition/parts";
import { subjectsFor, type Subject } from "../definition/subjects";
import { ConditionEditor } from "./ConditionEditor";

interface Props {
  of: Holder;
  label: string;
  expression: string;
  error: ReactNode;
  onChange: (expression: string) => void;
}

/** A condition in the draft, about what can be seen from its place there. */
export function ConditionField({ of, ...props }: Props): ReactNode {
  const { form, audience } = useBuilding();
  // Most conditions are about the question just before, and a check about its own.
  const likeliest = (subjects: Subject[]): Subject | undefined => {
    const parts = partsIn(form);
    const end = parts.indexOf(partAt(form, of.path)) + Number(isA(of, "surveyvalidator"));
    const earlier = new Set(parts.slice(0, end).map(nameOf));
    return subjects.findLast(({ name }) => earlier.has(name.replace("panel.", "")));
  };
  return (
    <ConditionEditor
      {...props}
      getSubjects={() => subjectsFor(form, of, audience)}
      likeliest={likeliest}
    />
  );
}
