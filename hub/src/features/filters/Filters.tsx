import { Button, Group, NativeSelect, Pill } from "@mantine/core";
import { ListFilter, SlidersHorizontal } from "lucide-react";
import { useState, type ReactNode } from "react";
import { DayInput } from "../../ui/DayInput";
import { SearchInput } from "../../ui/SearchInput";
import {
  conditionsOf,
  DEFAULTS,
  SHOWN,
  withConditions,
  withShown,
  type Address,
  type ChangeAddress,
} from "./address";
import { Conditions, type EditConditions } from "./Conditions";
import { FactFilters } from "./FactFilters";
import type { Questions } from "./questions";

const TESTS = [
  { value: "EXCLUDE", label: "Without tests" },
  { value: "INCLUDE", label: "With tests" },
  { value: "ONLY", label: "Only tests" },
];
const FOLDED = ["show", "tests", "from", "to"] as const;
const FILLS_A_PHONE = { base: "1 1 9rem", sm: "none" };

interface Props {
  formId: string;
  questions: Questions;
  address: Address;
  onChange: ChangeAddress;
}

export function Filters({ formId, questions, address, onChange }: Props): ReactNode {
  const usesFacts = Boolean(
    address.status || address.review || address.submitter || address.version,
  );
  // A filter that is in effect is never hidden, and its field stays when it is emptied.
  const [showsFacts, setShowsFacts] = useState(false);
  if (usesFacts && !showsFacts) setShowsFacts(true);
  // On a phone these wait behind More filters too, or they would fill the first screen.
  const usesFolded = FOLDED.some((name) => address[name] !== DEFAULTS[name]);
  const [isUnfolded, setUnfolded] = useState(false);
  if (usesFolded && !isUnfolded) setUnfolded(true);
  const foldable = {
    flex: FILLS_A_PHONE,
    visibleFrom: isUnfolded || showsFacts ? undefined : "xs",
  };
  const isInAnotherZone = address.zone !== DEFAULTS.zone;
  const editConditions: EditConditions = (edit) =>
    onChange((current) => withConditions(edit(conditionsOf(current))));
  const day = (end: "from" | "to"): ReactNode => (
    <DayInput
      end={end}
      aria-label={`Opened ${end}`}
      title={`The day on which the response was opened, in ${address.zone}`}
      {...foldable}
      value={address[end]}
      onChange={(value) => onChange({ [end]: value })}
    />
  );
  return (
    <>
      <Group gap="xs" align="flex-start" className="screen-only">
        <SearchInput
          label="Search answers"
          value={address.search}
          onChange={(search) => onChange({ search })}
        />
        <NativeSelect
          aria-label="Show"
          {...foldable}
          data={SHOWN.map(({ value, label }) => ({ value, label }))}
          value={address.show}
          onChange={(event) => onChange(withShown(event.currentTarget.value))}
        />
        <NativeSelect
          aria-label="Test responses"
          {...foldable}
          data={TESTS}
          value={address.tests}
          onChange={(event) => onChange({ tests: event.currentTarget.value })}
        />
        {day("from")}
        {day("to")}
        <Button
          variant="default"
          flex={{ base: "1 1 auto", sm: "none" }}
          leftSection={<ListFilter size={16} />}
          onClick={() =>
            editConditions((conditions) => [...conditions, { question: "", operator: "EQUALS" }])
          }
        >
          Filter by answer
        </Button>
        {!showsFacts && (
          <Button
            variant="default"
            flex={{ base: "1 1 auto", sm: "none" }}
            leftSection={<SlidersHorizontal size={16} />}
            onClick={() => setShowsFacts(true)}
          >
            More filters
          </Button>
        )}
      </Group>
      {showsFacts && <FactFilters formId={formId} address={address} onChange={onChange} />}
      {(address.also || isInAnotherZone) && (
        <Group gap="xs">
          {isInAnotherZone && (
            <Removable action="Use my time zone" onRemove={() => onChange({ zone: DEFAULTS.zone })}>
              Days in {address.zone}
            </Removable>
          )}
          {address.also && (
            <Removable action="Remove these filters" onRemove={() => onChange({ also: "" })}>
              Also filtered by {address.also}
            </Removable>
          )}
        </Group>
      )}
      <Conditions
        questions={questions}
        conditions={conditionsOf(address)}
        onEdit={editConditions}
      />
    </>
  );
}

function Removable({
  action,
  onRemove,
  children,
}: {
  action: string;
  onRemove: () => void;
  children: ReactNode;
}): ReactNode {
  return (
    <Pill
      size="md"
      bg="gray.2"
      withRemoveButton
      removeButtonProps={{ "aria-label": action, "aria-hidden": false, tabIndex: 0 }}
      onRemove={onRemove}
    >
      {children}
    </Pill>
  );
}
