import { LibraryItemDocument } from "@formgate/client";
import { Button, Group, Stack, Text, TextInput, Title } from "@mantine/core";
import { useHotkeys } from "@mantine/hooks";
import type { ReactNode } from "react";
import { useParams } from "react-router";
import { useLoad } from "../../app/api";
import { NoAccess, NotFound } from "../../app/Fallbacks";
import { BackLink } from "../../ui/BackLink";
import { REQUIRED } from "../../ui/fields";
import { Loaded } from "../../ui/Loaded";
import { UnsavedGuard } from "../../ui/UnsavedGuard";
import { DefinitionError } from "../editor/DefinitionError";
import { Panes } from "../editor/Panes";
import { Preview } from "../editor/Preview";
import { RivalNotice } from "../editor/RivalNotice";
import { FolderSelect } from "../folders/FolderSelect";
import { useCan } from "../sessions/viewer";
import { QuestionTypePanes } from "./QuestionTypePanes";
import { useShelf, type Shelf } from "./shelves";
import { ThemePanes } from "./ThemePanes";
import { useItem, type StoredItem } from "./useItem";

export function ItemPage(): ReactNode {
  const can = useCan();
  const shelf = useShelf();
  const { itemId = "" } = useParams();
  if (!shelf) return <NotFound />;
  if (itemId !== "new") return <Stored key={itemId} shelf={shelf} id={itemId} />;
  return can(shelf.toCreate) ? <Editor key={shelf.kind} shelf={shelf} /> : <NoAccess />;
}

function Stored({ shelf, id }: { shelf: Shelf; id: string }): ReactNode {
  return (
    <Loaded load={useLoad(LibraryItemDocument, { id })}>
      {({ libraryItem }) =>
        libraryItem?.kind === shelf.kind ? (
          <Editor shelf={shelf} item={libraryItem} />
        ) : (
          <NotFound />
        )
      }
    </Loaded>
  );
}

function Editor({ shelf, item }: { shelf: Shelf; item?: StoredItem }): ReactNode {
  const { fields, save, rival, adopt } = useItem(shelf, item);
  const { name, text } = fields.getValues();
  const readOnly = !!item && !item.allowedActions.includes("EDIT");
  const isType = shelf.kind === "QUESTION_TYPE";
  const title = item?.name ?? `New ${shelf.noun}`;
  const source = { text, readOnly, onChange: (next: string) => fields.setFieldValue("text", next) };
  useHotkeys(readOnly ? [] : [["mod+S", () => save.run()]], [], true);

  return (
    <Stack>
      <title>{`${title} · Formgate`}</title>
      <form onSubmit={fields.onSubmit(() => save.run())}>
        <Stack>
          <Group align="flex-end" gap="xs">
            <div style={{ flex: "1 1 12rem", overflowWrap: "anywhere" }}>
              <BackLink to={shelf.path}>{shelf.label}</BackLink>
              <Title>{title}</Title>
              <Text size="sm" c="dimmed">
                {readOnly ? "You can read it, but not change it." : shelf.onSave}
              </Text>
            </div>
            {!readOnly && (
              <Button type="submit" disabled={!!item && !fields.isDirty()} loading={save.isPending}>
                Save {shelf.noun}
              </Button>
            )}
          </Group>
          <Group align="flex-start" gap="xs">
            <TextInput
              label="Name"
              flex="1 1 12rem"
              placeholder={isType ? "such as full-name" : undefined}
              description={isType && "Forms know the type by it, so it never changes."}
              inputWrapperOrder={["label", "input", "description", "error"]}
              readOnly={readOnly || (isType && !!item)}
              {...REQUIRED}
              {...fields.getInputProps("name")}
            />
            <TextInput
              label="Description (optional)"
              flex="2 1 16rem"
              readOnly={readOnly}
              {...fields.getInputProps("description")}
            />
            {shelf.kind === "TEMPLATE" && !readOnly && (
              <FolderSelect
                of="template"
                flex="1 1 12rem"
                currentId={item?.folderId}
                {...fields.getInputProps("folderId")}
              />
            )}
          </Group>
        </Stack>
      </form>
      <DefinitionError error={save.error} text={text} inputName="content" />
      {rival && (
        <RivalNotice
          noun={shelf.noun}
          onOverwrite={() => save.run(rival)}
          onAdopt={() => adopt(rival)}
        />
      )}
      {shelf.kind === "TEMPLATE" && (
        <Panes {...source} preview={(definition) => <Preview definition={definition} />} />
      )}
      {shelf.kind === "THEME" && <ThemePanes {...source} />}
      {isType && <QuestionTypePanes {...source} name={name} />}
      <UnsavedGuard when={fields.isDirty()} />
    </Stack>
  );
}
