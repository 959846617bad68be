import { SubmissionChangedDocument } from "@formgate/client";
import { useThrottledCallback } from "@mantine/hooks";
import { useEffect, useEffectEvent, useState } from "react";
import { useLive, type Live, type Load } from "../../app/api";

export interface Changes extends Live {
  /** Goes up, at most once a second, when the form's responses may have changed. */
  count: number;
}

export function useChanges(formId: string): Changes {
  const [count, setCount] = useState(0);
  const note = useThrottledCallback(() => setCount((before) => before + 1), 1000);
  return {
    ...useLive(SubmissionChangedDocument, { formId }, { onData: note, onConnect: note }),
    count,
  };
}

/**
 * Reloads after changes, since only the server knows where they fall under the filters. It waits
 * for a running request to end, and then for `restMs`, so that slow ones never pile up.
 */
export function useReloadOn(changes: Changes, load: Load<unknown>, restMs = 0): void {
  const [seen, setSeen] = useState(changes.count);
  const isDue = seen !== changes.count && !load.isFetching;
  const catchUp = useEffectEvent(() => {
    setSeen(changes.count);
    load.reload();
  });
  useEffect(() => {
    if (!isDue) return;
    const timer = setTimeout(catchUp, restMs);
    return () => clearTimeout(timer);
  }, [isDue, restMs]);
}
