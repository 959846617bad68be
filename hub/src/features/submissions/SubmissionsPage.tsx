import { SubmissionsDocument } from "@formgate/client";
import { Button, Drawer, Group } from "@mantine/core";
import { Maximize2 } from "lucide-react";
import { lazy, Suspense, type ReactNode } from "react";
import { useNavigate, useSearchParams } from "react-router";
import { useLoad } from "../../app/api";
import { Loading } from "../../ui/Loaded";
import { pageInput, Pager } from "../../ui/Pager";
import { useUrlState } from "../../ui/useUrlState";
import { sortOf, withSort } from "../filters/address";
import { shownColumns } from "./cells";
import { ColumnChooser } from "./ColumnChooser";
import { Explorer, type Exploration } from "./Explorer";
import { Neighbours } from "./Neighbours";
import { Results } from "./Results";
import type { CameFrom } from "./SubmissionPage";
import { SubmissionsTable } from "./SubmissionsTable";
import { useReloadOn } from "./useChanges";

// It needs SurveyJS, which the grid does without.
const SubmissionDetail = lazy(async () => ({
  default: (await import("./SubmissionDetail")).SubmissionDetail,
}));

export function SubmissionsPage(): ReactNode {
  return <Explorer Tools={ColumnChooser} Content={Grid} />;
}

function Grid(exploration: Exploration): ReactNode {
  const { form, questions, address, onChange, selection, changes } = exploration;
  const [{ page, response }, move] = useUrlState({ response: "" });
  const sort = sortOf(address);
  const load = useLoad(SubmissionsDocument, {
    formId: form.id,
    ...selection,
    sort,
    page: pageInput(page),
  });
  useReloadOn(changes, load);

  return (
    <>
      <Results
        exploration={exploration}
        load={load}
        countOf={({ submissions }) => submissions.totalCount}
      >
        {({ submissions }) => (
          <>
            <SubmissionsTable
              columns={shownColumns(questions, address)}
              submissions={submissions.items}
              sort={sort}
              onSort={(changed) => onChange(withSort(changed))}
            />
            <Pager list={submissions} noun="response" onChange={(page) => move({ page })} />
          </>
        )}
      </Results>
      <Drawer
        title="Response"
        size="lg"
        opened={response !== ""}
        onClose={() => move({ response: "", page })}
      >
        {response && (
          <Peek
            formId={form.id}
            id={response}
            ids={load.data?.submissions.items.map(({ id }) => id) ?? []}
            onGo={(id) => move({ response: id, page })}
          />
        )}
      </Drawer>
    </>
  );
}

function Peek({
  formId,
  id,
  ids,
  onGo,
}: {
  formId: string;
  id: string;
  ids: string[];
  onGo: (id: string) => void;
}): ReactNode {
  const navigate = useNavigate();
  const [params] = useSearchParams();
  const openPage = (): void => {
    const search = new URLSearchParams(
      [...params].filter(([key]) => key !== "response"),
    ).toString();
    void navigate(id, { state: { ids, search } satisfies CameFrom });
  };
  return (
    <>
      <Group gap="xs" mb="md">
        <Neighbours ids={ids} id={id} onGo={onGo} />
        <Button
          variant="default"
          size="xs"
          leftSection={<Maximize2 size={14} />}
          onClick={openPage}
        >
          Open as a page
        </Button>
      </Group>
      <Suspense fallback={<Loading />}>
        <SubmissionDetail key={id} formId={formId} id={id} />
      </Suspense>
    </>
  );
}
