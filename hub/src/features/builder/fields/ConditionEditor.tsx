import { Button, CloseButton, Group, Input, NativeSelect, Stack, Textarea } from "@mantine/core";
import { Plus } from "lucide-react";
import { useState, type ReactNode } from "react";
import classes from "../builder.module.css";
import {
  parseCondition,
  printCondition,
  takesList,
  takesValue,
  type Condition,
  type Operator,
  type Test,
} from "../definition/conditions";
import type { Subject } from "../definition/subjects";
import { AnswerInput } from "./AnswerInput";
import { SubjectSelect } from "./SubjectSelect";

const WORDS: Record<Operator, string> = {
  equal: "is",
  notequal: "is not",
  less: "is less than",
  lessorequal: "is at most",
  greater: "is more than",
  greaterorequal: "is at least",
  contains: "contains",
  notcontains: "doesn't contain",
  anyof: "is any of",
  allof: "has all of",
  notempty: "is answered",
  empty: "is not answered",
};
const DATE_WORDS = {
  less: "is before",
  lessorequal: "is by",
  greater: "is after",
  greaterorequal: "is from",
};
const ORDERED: Operator[] = [
  "equal",
  "notequal",
  "less",
  "lessorequal",
  "greater",
  "greaterorequal",
];
const OPERATORS: Record<Subject["shape"], Operator[]> = {
  text: ["equal", "notequal", "contains", "notcontains"],
  number: ORDERED,
  date: ORDERED,
  one: ["equal", "notequal", "anyof"],
  several: ["contains", "notcontains", "anyof", "allof"],
  other: [],
};
const UNWRITABLE = "A condition can't hold this text.";

interface Props {
  label: string;
  description?: string;
  /** What there is to compare. It is asked only when needed, as a large form has thousands. */
  getSubjects: () => Subject[];
  /** What a new comparison starts with. Default: the first. */
  likeliest?: (subjects: Subject[]) => Subject | undefined;
  expression: string;
  error: ReactNode;
  onChange: (expression: string) => void;
}

/** Writes an expression from menus. One that they can't show is edited as text. */
export function ConditionEditor(props: Props): ReactNode {
  const { label, description, getSubjects, likeliest, expression, error, onChange } = props;
  const [wantsText, setWantsText] = useState(false);
  const [problem, setProblem] = useState<string>();
  const condition = parseCondition(expression);
  const subjects = condition?.tests.length ? getSubjects() : [];
  const write = (next: Condition): string | undefined => {
    const printed = printCondition(next);
    setProblem(printed === undefined ? UNWRITABLE : undefined);
    if (printed !== undefined) onChange(printed);
    return printed === undefined ? UNWRITABLE : undefined;
  };
  const addTest = (before: Condition): void => {
    const all = getSubjects();
    const subject = likeliest?.(all) ?? all[0];
    if (subject) write({ ...before, tests: [...before.tests, testFor(subject)] });
    else setProblem("A condition needs another question to go by.");
  };

  return (
    <Stack gap={6} role="group" aria-label={label}>
      <Group justify="space-between" gap={0}>
        <Input.Label component="div">{label}</Input.Label>
        {condition && (
          <Button
            variant="subtle"
            color="gray"
            size="compact-xs"
            onClick={() => setWantsText(!wantsText)}
          >
            {wantsText ? "Use menus" : "Edit as text"}
          </Button>
        )}
      </Group>
      {description && <Input.Description mt={-6}>{description}</Input.Description>}
      {wantsText || !condition ? (
        <Textarea
          aria-label={`${label}, as an expression`}
          placeholder="{age} >= 18 and {consent} = true"
          classNames={{ input: classes.code }}
          autosize
          spellCheck={false}
          value={expression}
          // Or the menus would take over as soon as they could show what is typed.
          onFocus={() => setWantsText(true)}
          onChange={({ currentTarget }) => onChange(currentTarget.value)}
        />
      ) : (
        <>
          {condition.tests.map((test, index) => (
            <TestRow
              key={index}
              test={test}
              subjects={subjects}
              onChange={(...tests) =>
                write({ ...condition, tests: condition.tests.toSpliced(index, 1, ...tests) })
              }
            />
          ))}
          <Group gap="xs">
            <Button
              variant="light"
              size="compact-sm"
              leftSection={<Plus size={14} />}
              onClick={() => addTest(condition)}
            >
              Add a condition
            </Button>
            {condition.tests.length > 1 && (
              <NativeSelect
                size="xs"
                aria-label="How the conditions combine"
                data={[
                  { value: "and", label: "All must hold" },
                  { value: "or", label: "One is enough" },
                ]}
                value={condition.joiner}
                onChange={({ currentTarget }) =>
                  write({ ...condition, joiner: currentTarget.value as "and" | "or" })
                }
              />
            )}
          </Group>
        </>
      )}
      {(problem ?? error) && <Input.Error>{problem ?? error}</Input.Error>}
    </Stack>
  );
}

function testFor({ name, shape, choices: [first] }: Subject): Test {
  if (!first) return { subject: name, operator: "notempty" };
  return {
    subject: name,
    operator: shape === "several" ? "contains" : "equal",
    value: first.value,
  };
}

interface RowProps {
  test: Test;
  subjects: Subject[];
  /** With nothing, to remove it. */
  onChange: (...tests: Test[]) => string | undefined;
}

function TestRow({ test, subjects, onChange }: RowProps): ReactNode {
  const known = subjects.find(({ name }) => name.toLowerCase() === test.subject.toLowerCase());
  const answer = known ?? { shape: "text", choices: [] };
  const offered = OPERATORS[answer.shape].filter(
    (each) => answer.choices.length > 0 || !takesList(each),
  );
  const words = answer.shape === "date" ? { ...WORDS, ...DATE_WORDS } : WORDS;
  const withOperator = (operator: Operator): Test => {
    const values = [test.value ?? answer.choices[0]?.value ?? []].flat();
    if (!takesValue(operator)) return { subject: test.subject, operator };
    return { ...test, operator, value: takesList(operator) ? values : values[0] };
  };
  return (
    <div className={classes.test}>
      <SubjectSelect
        aria-label="What to look at"
        subjects={subjects}
        value={known?.name ?? test.subject}
        onChange={(subject) => subject && onChange(testFor(subject))}
      />
      <CloseButton aria-label="Remove the condition" onClick={() => onChange()} />
      <div>
        <NativeSelect
          aria-label="Comparison"
          data={[...new Set<Operator>([...offered, "notempty", "empty", test.operator])].map(
            (value) => ({ value, label: words[value] }),
          )}
          value={test.operator}
          onChange={({ currentTarget }) => onChange(withOperator(currentTarget.value as Operator))}
        />
        {takesValue(test.operator) && (
          <AnswerInput
            naming={{ "aria-label": "Value" }}
            answer={answer}
            isList={takesList(test.operator)}
            value={test.value}
            onChange={(value) => onChange({ ...test, value })}
          />
        )}
      </div>
    </div>
  );
}
