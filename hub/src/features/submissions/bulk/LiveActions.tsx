import { Button } from "@mantine/core";
import { useState, type ReactNode } from "react";
import { ConfirmAction, type Confirmation } from "../../../ui/ConfirmAction";
import type { Statuses } from "../statuses";
import { deleting } from "./confirmations";
import { StatusMenus } from "./StatusMenus";
import { useBulk } from "./useBulk";
import { idsOf, type Ticks } from "./useTicks";

/** For selected responses that aren't in the trash. */
export function LiveActions({ ticks, statuses }: { ticks: Ticks; statuses: Statuses }): ReactNode {
  const bulk = useBulk();
  const [asked, ask] = useState<Confirmation>();
  const editable = ticks.allowing("EDIT");
  const deletable = idsOf(ticks.allowing("DELETE"));
  const askToDelete = (): void =>
    ask({
      ...deleting(deletable.length, ticks.rows.size),
      perform: () => bulk.remove(deletable).then(ticks.clear),
    });
  return (
    <>
      {editable.length > 0 && (
        <StatusMenus rows={editable} statuses={statuses} onDone={ticks.clear} />
      )}
      {deletable.length > 0 && (
        <Button variant="light" color="red" size="xs" onClick={askToDelete}>
          Delete
        </Button>
      )}
      {asked && <ConfirmAction {...asked} onClose={() => ask(undefined)} />}
    </>
  );
}
