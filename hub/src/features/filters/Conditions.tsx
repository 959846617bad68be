import type { AnswerCondition, AnswerOperator } from "@formgate/client";
import { CloseButton, Group, NativeSelect, Paper, Stack } from "@mantine/core";
import { useMemo, type ReactNode } from "react";
import { ConditionValue } from "./ConditionValue";
import { OPERATORS, operatorsFor, takesList, takesValue, valuesOf } from "./operators";
import type { Questions } from "./questions";
import { QuestionSelect } from "./QuestionSelect";

export type EditConditions = (edit: (current: AnswerCondition[]) => AnswerCondition[]) => void;

interface Props {
  questions: Questions;
  conditions: AnswerCondition[];
  onEdit: EditConditions;
}

export function Conditions({ questions, conditions, onEdit }: Props): ReactNode {
  if (conditions.length === 0) return null;
  return (
    <Paper p="sm">
      <Stack gap="sm">
        {conditions.map((condition, index) => (
          <Group
            key={index}
            role="group"
            aria-label={`Condition ${index + 1}`}
            gap="xs"
            wrap="nowrap"
            align="flex-start"
          >
            <Condition
              questions={questions}
              condition={condition}
              onChange={(changes) =>
                onEdit((all) => all.map((one, at) => (at === index ? { ...one, ...changes } : one)))
              }
            />
            <CloseButton
              aria-label="Remove"
              size="lg"
              onClick={() => onEdit((all) => all.toSpliced(index, 1))}
            />
          </Group>
        ))}
      </Stack>
    </Paper>
  );
}

function Condition({
  questions,
  condition,
  onChange,
}: {
  questions: Questions;
  condition: AnswerCondition;
  onChange: (changes: Partial<AnswerCondition>) => void;
}): ReactNode {
  const all = useMemo(() => [...questions.values()], [questions]);
  const question = questions.get(condition.question);
  const suitable = operatorsFor(question);
  const operators = {
    ...suitable,
    [condition.operator]: suitable[condition.operator] ?? OPERATORS[condition.operator],
  };

  const changeQuestion = (name: string): void => {
    const [operator] = Object.keys(operatorsFor(questions.get(name)));
    onChange({ question: name, operator: operator as AnswerOperator, value: undefined });
  };
  const changeOperator = (operator: AnswerOperator): void => {
    const values = valuesOf(condition);
    const value = takesList(question, operator) ? values : values[0];
    onChange({ operator, value: takesValue(operator) ? value : undefined });
  };

  return (
    <Group gap="xs" flex={1} miw={0} align="flex-start">
      <QuestionSelect
        aria-label="Question"
        autoFocus={condition.question === ""}
        flex="2 1 14rem"
        questions={all}
        value={condition.question}
        onChange={changeQuestion}
      />
      {condition.question && (
        <>
          <NativeSelect
            aria-label="Operator"
            flex={{ base: "1 1 10rem", sm: "0 0 12rem" }}
            data={Object.entries(operators).map(([value, label]) => ({ value, label }))}
            value={condition.operator}
            onChange={({ currentTarget }) => changeOperator(currentTarget.value as AnswerOperator)}
          />
          {takesValue(condition.operator) && (
            <ConditionValue
              key={condition.question}
              question={question}
              condition={condition}
              onChange={(value) => onChange({ value })}
            />
          )}
        </>
      )}
    </Group>
  );
}
