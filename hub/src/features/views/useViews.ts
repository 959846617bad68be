import {
  CreateSubmissionViewDocument,
  DeleteSubmissionViewDocument,
  SubmissionViewsDocument,
  unwrap,
  UpdateSubmissionViewDocument,
  type SubmissionViewFieldsFragment,
  type SubmissionViewsQuery,
  type UpdateSubmissionViewInput,
} from "@formgate/client";
import { useLoad, useMutate, type Load } from "../../app/api";
import {
  addressOf,
  DEFAULTS,
  settingsOf,
  type Address,
  type ChangeAddress,
} from "../filters/address";
import type { ViewDetails } from "./ViewDialog";

export interface Views {
  load: Load<SubmissionViewsQuery>;
  current: SubmissionViewFieldsFragment | undefined;
  /** Whether the screen differs from the current view. */
  isEdited: boolean;
  choose: (id: string) => void;
  create: (details: ViewDetails) => Promise<void>;
  /** Resolves to false, having changed nothing, if the view has changed since it was chosen. */
  update: (
    changes: Omit<UpdateSubmissionViewInput, "id" | "revision">,
    revision?: number,
  ) => Promise<boolean>;
  remove: () => Promise<void>;
}

export function useViews(formId: string, address: Address, onChange: ChangeAddress): Views {
  const mutate = useMutate();
  const load = useLoad(SubmissionViewsDocument, { formId });
  const find = (id: string) => load.data?.submissionViews.find((view) => view.id === id);
  const current = find(address.view);
  const fingerprint = (of: Address): string => JSON.stringify(settingsOf(of));

  return {
    load,
    current,
    isEdited: current !== undefined && fingerprint(addressOf(current)) !== fingerprint(address),
    choose: (id) => {
      const view = find(id);
      onChange(view ? addressOf(view) : DEFAULTS);
    },
    create: async (details) => {
      const input = { formId, ...details, settings: settingsOf(address) };
      const { createSubmissionView } = await mutate(CreateSubmissionViewDocument, { input });
      onChange(addressOf(unwrap(createSubmissionView, "view")));
      load.reload();
    },
    update: async (changes, revision = Number(address.revision)) => {
      const input = { id: address.view, revision, ...changes };
      const { updateSubmissionView } = await mutate(UpdateSubmissionViewDocument, { input });
      load.reload();
      // A name that is taken is a conflict too, and is shown at its field.
      if (
        updateSubmissionView.errors.some(
          ({ code, path }) => code === "CONFLICT" && path[0] !== "name",
        )
      )
        return false;
      onChange({ revision: String(unwrap(updateSubmissionView, "view").revision) });
      return true;
    },
    remove: async () => {
      const { deleteSubmissionView } = await mutate(DeleteSubmissionViewDocument, {
        input: { id: address.view },
      });
      load.reload();
      unwrap(deleteSubmissionView, "deletedId");
      onChange({ view: "", revision: "" });
    },
  };
}
