import {
  FormDraftDocument,
  unwrap,
  UpdateFormDocument,
  type FormDraftQuery,
} from "@formgate/client";
import { useState } from "react";
import { request, useMutate } from "../../app/api";
import { formatDefinition, requireDefinition } from "./definitionText";

export type StoredDraft = NonNullable<FormDraftQuery["form"]>;

export interface Draft {
  text: string;
  setText: (text: string) => void;
  isDirty: boolean;
  revision: number;
  /** Moves to a revision that this author made without changing the draft. */
  setRevision: (revision: number) => void;
  /** Someone else's draft, which was saved after this one was loaded. */
  rival: StoredDraft | undefined;
  /** False if a rival draft stands in the way. Passing that draft overwrites it. */
  save: (over?: StoredDraft) => Promise<boolean>;
  adopt: (draft: StoredDraft) => void;
}

/** The author's text and the stored draft behind it. Only the author's own choice replaces the text. */
export function useDraft(loaded: StoredDraft): Draft {
  const mutate = useMutate();
  const [base, setBase] = useState(loaded);
  const [savedText, setSavedText] = useState(() => formatDefinition(loaded.draft));
  const [text, setText] = useState(savedText);
  const [rival, setRival] = useState<StoredDraft>();

  const settle = (stored: StoredDraft, asText: string): void => {
    setBase(stored);
    setSavedText(asText);
    setRival(undefined);
  };

  const save = async ({ id, revision, draft } = base): Promise<boolean> => {
    const definition = requireDefinition(text);
    const { updateForm } = await mutate(UpdateFormDocument, {
      input: { id, revision, definition },
    });
    if (updateForm.errors.some(({ code }) => code === "CONFLICT")) {
      const { form: latest } = await request(FormDraftDocument, { id });
      if (latest && latest.revision !== revision) {
        // A rename, a publish, or our own save whose reply was lost moves the revision too.
        const known = [draft, definition].map(formatDefinition);
        if (known.includes(formatDefinition(latest.draft))) return save(latest);
        setRival(latest);
        return false;
      }
    }
    settle({ id, revision: unwrap(updateForm, "form").revision, draft: definition }, text);
    return true;
  };

  return {
    text,
    setText,
    isDirty: text !== savedText,
    revision: base.revision,
    setRevision: (revision) => setBase({ ...base, revision }),
    rival,
    save,
    adopt: (theirs) => {
      const theirText = formatDefinition(theirs.draft);
      setText(theirText);
      settle(theirs, theirText);
    },
  };
}
