import type { CollectionStatusFieldsFragment as Status } from "@formgate/client";
import { Button, Menu, Text } from "@mantine/core";
import { ChevronDown } from "lucide-react";
import { useState, type ReactNode } from "react";
import { ConfirmAction, type Confirmation } from "../../../ui/ConfirmAction";
import { showFailure } from "../../../ui/notifyAbove";
import { useAction } from "../../../ui/useAction";
import { hasEnded, mayMove, REVIEW_OPTIONS, type Statuses } from "../statuses";
import { closing } from "./confirmations";
import { useBulk, type StatusChange } from "./useBulk";
import { idsOf, type Ticked } from "./useTicks";

interface Props {
  /** Those that may be edited. */
  rows: Ticked[];
  statuses: Statuses;
  onDone?: () => void;
}

const MARKS = [
  {
    isTest: true,
    label: "Test",
    effect: "Leaves the results, and frees its quota places and link",
  },
  { isTest: false, label: "Real", effect: "Counts in the results" },
];

/** Sets the statuses of one response or of many, and whether they are tests. */
export function StatusMenus({ rows, statuses, onDone }: Props): ReactNode {
  const bulk = useBulk();
  const [asked, ask] = useState<Confirmation>();
  const apply = (changed: Ticked[], change: StatusChange): Promise<void> =>
    bulk.setStatus(idsOf(changed), change).then(onDone);
  const change = useAction((...what: Parameters<typeof apply>) =>
    apply(...what).catch(showFailure),
  );
  const mark = useAction((isTest: boolean) =>
    bulk.mark(idsOf(rows), isTest).then(onDone, showFailure),
  );
  const marks = MARKS.filter(({ isTest }) => rows.some((row) => row.isTest !== isTest));
  const move = (movable: Ticked[], status: Status): void => {
    const to = { collectionStatus: status.code };
    const ending = status.phase === "CLOSED" ? movable.filter(({ phase }) => !hasEnded(phase)) : [];
    if (ending.length === 0) change.run(movable, to);
    else ask({ ...closing(ending.length, status), perform: () => apply(movable, to) });
  };
  const moves = statuses.all
    .map((status) => ({ status, movable: rows.filter(({ phase }) => mayMove(phase, status)) }))
    .filter(({ status, movable }) => movable.some((row) => row.collectionStatus !== status.code));
  const opener = (label: string): ReactNode => (
    <Menu.Target>
      <Button
        variant="default"
        size="xs"
        loading={change.isPending || mark.isPending}
        rightSection={<ChevronDown size={14} />}
      >
        {label}
      </Button>
    </Menu.Target>
  );

  return (
    <>
      <Menu position="bottom-start">
        {opener("Mark as")}
        <Menu.Dropdown>
          {REVIEW_OPTIONS.map(({ value, label }) => (
            <Menu.Item key={value} onClick={() => change.run(rows, { reviewStatus: value })}>
              {label}
            </Menu.Item>
          ))}
          <Menu.Divider />
          {marks.map(({ isTest, label, effect }) => (
            <Menu.Item key={label} maw={240} onClick={() => mark.run(isTest)}>
              {label}
              <Text size="xs" c="dimmed">
                {effect}
              </Text>
            </Menu.Item>
          ))}
        </Menu.Dropdown>
      </Menu>
      {moves.length > 0 && (
        <Menu position="bottom-start">
          {opener("Set status")}
          <Menu.Dropdown mah="60vh" maw="90vw" style={{ overflowY: "auto" }}>
            {moves.map(({ status, movable }) => (
              <Menu.Item
                key={status.code}
                rightSection={
                  movable.length < rows.length && (
                    <Text span size="xs">
                      {movable.length.toLocaleString()} of {rows.length.toLocaleString()}
                    </Text>
                  )
                }
                onClick={() => move(movable, status)}
              >
                {status.label}
              </Menu.Item>
            ))}
          </Menu.Dropdown>
        </Menu>
      )}
      {asked && <ConfirmAction {...asked} onClose={() => ask(undefined)} />}
    </>
  );
}
