import type { CollectionStatusFieldsFragment as Status } from "@formgate/client";
import type { Confirmation } from "../../../ui/ConfirmAction";
import { formatCount } from "../../../ui/format";

type Words = Omit<Confirmation, "perform">;

function these(count: number): string {
  return count === 1 ? "this response" : formatCount(count, "response");
}

function spared(count: number, selected: number): string {
  return count < selected
    ? ` You may not do this to the other ${(selected - count).toLocaleString()} that you selected.`
    : "";
}

export function deleting(count: number, selected = count): Words {
  return {
    title: `Delete ${these(count)}?`,
    confirmLabel: "Move to the trash",
    text: `What is in the trash is left out of summaries, exports and quotas. It can be restored for 30 days, and is then erased.${spared(count, selected)}`,
  };
}

export function erasing(count: number, selected = count): Words {
  return {
    title: `Erase ${these(count)} for good?`,
    confirmLabel: "Erase for good",
    text: `This erases ${count === 1 ? "its" : "their"} answers, history and files, ${count === 1 ? "its" : "their"} events with their delivery logs, and all of this form's export files. It can't be undone. Copies that were already downloaded or delivered are out of reach.${spared(count, selected)}`,
  };
}

export function closing(count: number, { label }: Status): Words {
  return {
    title: `Close ${these(count)}?`,
    confirmLabel: "Close for good",
    text: `“${label}” ends a response. It keeps its answers, but can never be resumed or completed.`,
  };
}
