import {
  CreateSubmissionDocument,
  UpdateSubmissionDocument,
  type CreateSubmissionInput,
  type CreateSubmissionMutation,
} from "@formgate/client";
import { randomKey } from "@formgate/client/internal/random";
import { useState } from "react";
import { useMutate } from "../../../app/api";

type Reply = CreateSubmissionMutation["createSubmission"];

/** Enters one response, however often it is sent. A try whose reply was lost is brought up to date. */
export function useEntry(): (input: CreateSubmissionInput) => Promise<Reply> {
  const mutate = useMutate();
  const [idempotencyKey, setKey] = useState(randomKey);

  return async (input) => {
    const { createSubmission: reply } = await mutate(CreateSubmissionDocument, {
      input: { ...input, idempotencyKey },
    });
    const earlier = reply.errors.some(({ code }) => code === "CONFLICT") && reply.submission;
    if (!earlier) return reply;

    const { id, revision, submitter, isTest, allowedActions } = earlier;
    const isSamePerson = submitter?.toLowerCase() === input.submitter?.toLowerCase();
    if (!(isSamePerson && isTest === input.isTest && allowedActions.includes("EDIT"))) {
      setKey(randomKey());
      throw new Error(
        `Your earlier try was saved after all, as response ${id}, without what you have changed since. Save again to enter this as a second response.`,
      );
    }
    const { answers, complete } = input;
    const edit = { id, revision, answers, complete };
    return (await mutate(UpdateSubmissionDocument, { input: edit })).updateSubmission;
  };
}
