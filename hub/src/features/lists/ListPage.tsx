import {
  DataListCsvDocument,
  DataListDocument,
  DeleteDataListDocument,
  unwrap,
  type DataListQuery,
} from "@formgate/client";
import { Anchor, Badge, Button, Grid, Group, Stack, Text, Title } from "@mantine/core";
import { useState, type ReactNode } from "react";
import { Link, useNavigate, useParams } from "react-router";
import { request, useLoad, useMutate } from "../../app/api";
import { NotFound } from "../../app/Fallbacks";
import { BackLink } from "../../ui/BackLink";
import { ConfirmAction } from "../../ui/ConfirmAction";
import { Loaded } from "../../ui/Loaded";
import { reportFailure } from "../../ui/reportFailure";
import { RowMenu } from "../../ui/RowMenu";
import { saveFile, saveJson } from "../../ui/saveFile";
import { Panel } from "../../ui/Section";
import { Snippet } from "../../ui/Snippet";
import { Items } from "./Items";
import { allItems, existing } from "./listItems";
import { ListDialog } from "./ListDialog";

type List = NonNullable<DataListQuery["dataList"]>;

// The payload comes with a conflict too, after which the next try needs the new revision.
const CHANGED_BY = ["DataListPayload"];

export function ListPage(): ReactNode {
  const { listId = "" } = useParams();
  return (
    <Loaded load={useLoad(DataListDocument, { id: listId }, CHANGED_BY)}>
      {({ dataList: list }) =>
        list ? (
          <>
            <Header list={list} />
            <Grid>
              <Grid.Col span={{ base: 12, md: 8 }}>
                <Items list={list} />
              </Grid.Col>
              <Grid.Col span={{ base: 12, md: 4 }}>
                <Uses list={list} />
              </Grid.Col>
            </Grid>
          </>
        ) : (
          <NotFound />
        )
      }
    </Loaded>
  );
}

function Header({ list }: { list: List }): ReactNode {
  const { id, key, name, allowedActions } = list;
  const mutate = useMutate();
  const navigate = useNavigate();
  const [dialog, setDialog] = useState<"settings" | "delete">();
  const close = (): void => setDialog(undefined);
  const saveAsCsv = async (): Promise<void> => {
    const { csv } = existing(await request(DataListCsvDocument, { id }));
    // Without the byte-order mark, Excel takes it for a legacy encoding.
    saveFile(`${key}.csv`, `\ufeff${csv}`, "text/csv");
  };
  const saveAsJson = async (): Promise<void> => saveJson(key, (await allItems(id)).items);
  const remove = async (): Promise<void> => {
    unwrap((await mutate(DeleteDataListDocument, { input: { id } })).deleteDataList, "deletedId");
    await navigate("/library/lists", { replace: true });
  };

  return (
    <div style={{ overflowWrap: "anywhere" }}>
      <title>{`${name} · Formgate`}</title>
      <BackLink to="/library/lists">Data lists</BackLink>
      <Group gap="xs">
        <Title>{name}</Title>
        {!list.isActive && <Badge color="gray">Inactive</Badge>}
        <Group gap={4} ml="auto">
          {allowedActions.includes("EDIT") && (
            <Button variant="default" onClick={() => setDialog("settings")}>
              Settings
            </Button>
          )}
          <RowMenu
            name={`the list ${name}`}
            actions={[
              {
                label: "Download as CSV",
                isAllowed: true,
                onClick: () => reportFailure("The list was not downloaded", saveAsCsv()),
              },
              {
                label: "Download as JSON",
                isAllowed: true,
                onClick: () => reportFailure("The list was not downloaded", saveAsJson()),
              },
              {
                label: "Delete",
                isAllowed: allowedActions.includes("DELETE") && list.forms.length === 0,
                isDestructive: true,
                onClick: () => setDialog("delete"),
              },
            ]}
          />
        </Group>
      </Group>
      <Text size="sm" c="dimmed">
        {list.description}
      </Text>
      {dialog === "settings" && <ListDialog list={list} onClose={close} />}
      {dialog === "delete" && (
        <ConfirmAction
          title="Delete this list?"
          confirmLabel="Delete list"
          text={`“${name}” and its items will be deleted. This cannot be undone.`}
          perform={remove}
          onClose={close}
        />
      )}
    </div>
  );
}

function Uses({ list: { key, forms } }: { list: List }): ReactNode {
  return (
    <Stack>
      <Panel
        title="How to use it"
        text="Put this among a form's elements. For several picks, use the type tagbox."
      >
        <Snippet>{`{"type": "dropdown", "name": "…", "dataList": "${key}"}`}</Snippet>
      </Panel>
      <Panel
        title="Used by"
        text={
          forms.length > 0
            ? "Changes reach these forms at once. A list in use can't be deleted."
            : "No form uses it yet."
        }
      >
        {forms.map(({ id, name }) => (
          <Anchor key={id} component={Link} to={`/forms/${id}/edit`} size="sm" truncate>
            {name}
          </Anchor>
        ))}
      </Panel>
    </Stack>
  );
}
