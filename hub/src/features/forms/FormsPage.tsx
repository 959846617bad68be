import { FormsDocument, type FormSort } from "@formgate/client";
import { Button, Group, Paper, Stack, Title } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { FilePlus2, FolderOpen, Plus, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { useLoad } from "../../app/api";
import { EmptyState } from "../../ui/EmptyState";
import { ErrorAlert } from "../../ui/ErrorAlert";
import { Loaded } from "../../ui/Loaded";
import { pageInput, Pager } from "../../ui/Pager";
import { SearchAndSort, type SortChoice } from "../../ui/SearchAndSort";
import { useUrlState } from "../../ui/useUrlState";
import { FolderDialog } from "../folders/FolderDialog";
import { FolderHeader } from "../folders/FolderHeader";
import { FolderNav } from "../folders/FolderNav";
import { UNFILED, useFolders } from "../folders/folders";
import { useCan } from "../sessions/viewer";
import { FormsTable } from "./FormsTable";

const SORTS: SortChoice<FormSort>[] = [
  { value: "changed", label: "Last changed", sort: { by: "MODIFIED_AT", direction: "DESC" } },
  { value: "newest", label: "Newest first", sort: { by: "CREATED_AT", direction: "DESC" } },
  { value: "oldest", label: "Oldest first", sort: { by: "CREATED_AT", direction: "ASC" } },
  { value: "name", label: "By name", sort: { by: "NAME", direction: "ASC" } },
];

const CHANGED_BY = ["DeletePayload"];

export function FormsPage(): ReactNode {
  const can = useCan();
  const withCounts = can("submissions.view");
  const [view, setView] = useUrlState({ search: "", sort: "changed", folder: "" });
  const [isAddingFolder, addingFolder] = useDisclosure();
  const tree = useFolders();
  const folders = tree.data?.folders ?? [];
  const folder = folders.find(({ id }) => id === view.folder);
  const destination = folder?.isActive ? folder.id : undefined;
  const load = useLoad(
    FormsDocument,
    {
      search: view.search || null,
      filter: view.folder ? { folderId: view.folder === UNFILED ? null : view.folder } : null,
      sort: SORTS.find(({ value }) => value === view.sort)?.sort,
      page: pageInput(view.page),
      withCounts,
    },
    CHANGED_BY,
  );
  const isGone = !!tree.data && !tree.isFetching && !folder && !["", UNFILED].includes(view.folder);

  return (
    <Stack>
      <title>Forms · Formgate</title>
      <Group gap="xs">
        <Title flex={1}>Forms</Title>
        <Group gap="xs">
          {can("forms.delete") && (
            <Button component={Link} to="/forms/trash" variant="default" px="sm">
              Trash
            </Button>
          )}
          {can("folders.manage") && (
            <Button variant="default" px="sm" onClick={addingFolder.open}>
              New folder
            </Button>
          )}
          {can("forms.create") && (
            <Button
              component={Link}
              px="sm"
              to={destination ? `/forms/new?folder=${destination}` : "/forms/new"}
              leftSection={<Plus size={16} />}
            >
              New form
            </Button>
          )}
        </Group>
      </Group>
      {!load.error && <ErrorAlert error={tree.error} onRetry={tree.reload} />}
      <Group align="flex-start">
        {(folders.length > 0 || view.folder) && (
          <FolderNav folders={folders} current={view.folder} />
        )}
        <Stack flex={1} miw={0}>
          {folder && <FolderHeader key={folder.id} folder={folder} />}
          <SearchAndSort label="Search forms" sorts={SORTS} view={view} onChange={setView} />
          <Loaded load={load}>
            {({ forms }) =>
              forms.totalCount > 0 ? (
                <>
                  <FormsTable forms={forms.items} withCounts={withCounts} />
                  <Pager list={forms} noun="form" onChange={(page) => setView({ page })} />
                </>
              ) : (
                <Paper>
                  <NoForms search={view.search} folder={view.folder} isGone={isGone} />
                </Paper>
              )
            }
          </Loaded>
        </Stack>
      </Group>
      {isAddingFolder && <FolderDialog parentId={destination} onClose={addingFolder.close} />}
    </Stack>
  );
}

function NoForms({
  search,
  folder,
  isGone,
}: {
  search: string;
  folder: string;
  isGone: boolean;
}): ReactNode {
  const mayCreate = useCan()("forms.create");
  if (isGone)
    return (
      <EmptyState
        icon={FolderOpen}
        title="There is no such folder"
        text="If it was deleted, its forms are now in no folder."
      />
    );
  if (search)
    return (
      <EmptyState
        icon={SearchX}
        title="No form matches"
        text={folder ? "Try other words, or look in All forms." : "Try fewer or other words."}
      />
    );
  if (folder)
    return (
      <EmptyState
        icon={FolderOpen}
        title="No forms here"
        text="A form's menu moves it from one folder to another."
      />
    );
  return (
    <EmptyState
      icon={FilePlus2}
      title="No forms yet"
      text={
        mayCreate
          ? "Start from a template or bring SurveyJS JSON. Nobody can answer until you publish."
          : "The forms that others create appear here."
      }
    >
      {mayCreate && (
        <Button component={Link} to="/forms/new" variant="light">
          Create your first form
        </Button>
      )}
    </EmptyState>
  );
}
