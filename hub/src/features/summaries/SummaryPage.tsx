import { SummaryDocument } from "@formgate/client";
import type { ReactNode } from "react";
import { useLoad } from "../../app/api";
import { NotFound } from "../../app/Fallbacks";
import { useHasReporting } from "../sessions/viewer";
import { Explorer, type Exploration } from "../submissions/Explorer";
import { Results } from "../submissions/Results";
import { useReloadOn } from "../submissions/useChanges";
import { Crosstab } from "./Crosstab";
import { Overview } from "./Overview";
import { QuestionCards } from "./QuestionCards";
import { REST_MS } from "./rest";
import { WhoCounts } from "./WhoCounts";

export function SummaryPage(): ReactNode {
  return useHasReporting() ? <Explorer Content={Summary} /> : <NotFound />;
}

function Summary(exploration: Exploration): ReactNode {
  const { form, address, selection, changes } = exploration;
  const load = useLoad(SummaryDocument, {
    formId: form.id,
    ...selection,
    timeZone: address.zone,
  });
  useReloadOn(changes, load, REST_MS);
  return (
    <Results exploration={exploration} load={load} countOf={({ summary }) => summary.responseCount}>
      {({ summary }) => (
        <>
          <Overview summary={summary} timeZone={address.zone} isUpdating={load.isFetching} />
          <WhoCounts summary={summary} {...exploration} />
          <Crosstab {...exploration} />
          <QuestionCards summary={summary} />
        </>
      )}
    </Results>
  );
}
