import {
  CreateFormDocument,
  ImportFormDocument,
  LibraryItemDocument,
  TemplatesDocument,
  unwrap,
  type TemplatesQuery,
} from "@formgate/client";
import {
  Button,
  FileInput,
  Group,
  Paper,
  Radio,
  SimpleGrid,
  Stack,
  TextInput,
  Title,
} from "@mantine/core";
import { useForm } from "@mantine/form";
import { Braces, File as FileIcon, FileUp, LayoutTemplate, Library } from "lucide-react";
import { lazy, Suspense, useState, type ReactNode } from "react";
import { useNavigate, useSearchParams } from "react-router";
import { request, useLoad, useMutate } from "../../app/api";
import type { JsonObject } from "../../survey/json";
import { BackLink } from "../../ui/BackLink";
import { Loaded, Loading } from "../../ui/Loaded";
import { SAVED, UnsavedGuard } from "../../ui/UnsavedGuard";
import { useAction } from "../../ui/useAction";
import { DefinitionError } from "../editor/DefinitionError";
import { requireDefinition } from "../editor/definitionText";
import { PreviewCard } from "../editor/Preview";
import { folderAddress } from "../folders/folders";
import { FolderSelect } from "../folders/FolderSelect";
import { BLANK_FORM } from "../library/shelves";
import { withPicturesUploaded } from "../library/pictures";
import { StarterCard, type Starter } from "./StarterCard";

// Most forms start without the code editor.
const JsonEditor = lazy(async () => ({
  default: (await import("../editor/JsonEditor")).JsonEditor,
}));

/** A workspace's template has no definition until it is chosen. */
type Choice = Starter & { definition?: unknown };

const BLANK: Choice = {
  key: "blank",
  name: "Blank",
  description: "One question to start from.",
  icon: FileIcon,
  definition: BLANK_FORM,
};
const PASTE: Choice = {
  key: "paste",
  name: "Paste JSON",
  description: "A SurveyJS form that you already have.",
  icon: Braces,
};
const IMPORT: Choice = {
  key: "import",
  name: "Import a file",
  description: "From Formgate, or plain SurveyJS JSON.",
  icon: FileUp,
};
const OWN_WAYS = [BLANK, PASTE, IMPORT];

export function NewFormPage(): ReactNode {
  const [address] = useSearchParams();
  return (
    <Stack>
      <title>New form · Formgate</title>
      <div>
        <BackLink to={folderAddress(address.get("folder"))}>Forms</BackLink>
        <Title>New form</Title>
      </div>
      <Loaded load={useLoad(TemplatesDocument, {})}>
        {(templates) => <NewForm templates={templates} address={address} />}
      </Loaded>
    </Stack>
  );
}

function nameFor(choice: Choice): string {
  return OWN_WAYS.includes(choice) ? "" : choice.name;
}

function NewForm({
  templates,
  address,
}: {
  templates: TemplatesQuery;
  address: URLSearchParams;
}): ReactNode {
  const mutate = useMutate();
  const navigate = useNavigate();
  const choices: Choice[] = [
    ...OWN_WAYS,
    ...templates.libraryItems.map((item) => ({ ...item, key: item.id, icon: Library })),
    ...templates.builtInTemplates.map((template) => ({ ...template, icon: LayoutTemplate })),
  ];
  const choiceFor = (wanted: string | null): Choice =>
    choices.find(({ key }) => key === wanted) ?? BLANK;
  const [choice, setChoice] = useState(choiceFor(address.get("template")));
  const [pasted, setPasted] = useState("");
  const [file, setFile] = useState<File | null>(null);
  const [sentText, setSentText] = useState("");
  const fields = useForm({
    initialValues: { name: nameFor(choice), folderId: address.get("folder") ?? "" },
  });
  const isBrought = choice === PASTE || choice === IMPORT;
  const usualName = nameFor(choice) || BLANK_FORM.title;

  const choose = (key: string): void => {
    if (["", nameFor(choice)].includes(fields.getValues().name))
      fields.setFieldValue("name", nameFor(choiceFor(key)));
    setChoice(choiceFor(key));
  };
  const send = async () => {
    const { name } = fields.getValues();
    const folderId = fields.getValues().folderId || null;
    const text = choice === IMPORT ? await textOf(file) : pasted;
    setSentText(text);
    if (isBrought) {
      const input = {
        name: name || null,
        folderId,
        file: await withPicturesUploaded(requireDefinition(text)),
      };
      return (await mutate(ImportFormDocument, { input })).importForm;
    }
    const template = choice.definition ?? (await templateOf(choice.key));
    const definition = choice === BLANK && name ? { ...BLANK_FORM, title: name } : template;
    const input = { name: name || usualName, folderId, definition };
    return (await mutate(CreateFormDocument, { input })).createForm;
  };
  const create = useAction(async () => {
    const { id } = unwrap(await send(), "form");
    await navigate(`/forms/${id}/edit`, { replace: true, state: SAVED });
  }, fields);

  return (
    <>
      <SimpleGrid cols={{ base: 1, md: 2 }} spacing="lg">
        <Radio.Group label="Start from" value={choice.key} onChange={choose}>
          <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="xs" mt={4}>
            {choices.map((each) => (
              <StarterCard key={each.key} starter={each} isChosen={each.key === choice.key} />
            ))}
          </SimpleGrid>
        </Radio.Group>
        <Stack>
          <form onSubmit={fields.onSubmit(create.run)}>
            <Group align="flex-start" gap="xs">
              <TextInput
                label="Name"
                flex="1 1 12rem"
                placeholder={isBrought ? "As in the JSON" : usualName}
                {...fields.getInputProps("name")}
              />
              <FolderSelect
                of="form"
                flex="1 1 12rem"
                inputWrapperOrder={["label", "input", "description", "error"]}
                {...fields.getInputProps("folderId")}
              />
              <Button type="submit" mt={25} loading={create.isPending}>
                Create form
              </Button>
            </Group>
          </form>
          <DefinitionError error={create.error} text={sentText} />
          {choice === PASTE && (
            <Paper h={380} style={{ overflow: "hidden" }}>
              <Suspense fallback={<Loading />}>
                <JsonEditor text={pasted} onChange={setPasted} />
              </Suspense>
            </Paper>
          )}
          {choice === IMPORT && (
            <FileInput
              label="File"
              description="The library gains the theme and the data lists that the file has and it lacks."
              placeholder="Choose a .json file"
              accept=".json,.txt"
              value={file}
              onChange={setFile}
            />
          )}
          {!isBrought &&
            (choice.definition ? (
              <PreviewCard key={choice.key} definition={choice.definition as JsonObject} />
            ) : (
              <TemplatePreview key={choice.key} id={choice.key} />
            ))}
        </Stack>
      </SimpleGrid>
      <UnsavedGuard when={pasted !== ""} />
    </>
  );
}

function TemplatePreview({ id }: { id: string }): ReactNode {
  return (
    <Loaded load={useLoad(LibraryItemDocument, { id })}>
      {({ libraryItem }) =>
        libraryItem && <PreviewCard definition={libraryItem.content as JsonObject} />
      }
    </Loaded>
  );
}

async function templateOf(id: string): Promise<unknown> {
  const { libraryItem } = await request(LibraryItemDocument, { id });
  if (!libraryItem) throw new Error("This template has been deleted.");
  return libraryItem.content;
}

async function textOf(file: File | null): Promise<string> {
  if (!file) throw new Error("Choose a file first.");
  const bytes = await file.arrayBuffer();
  try {
    // `file.text()` would silently replace the letters of another encoding.
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Error("This file is not text in UTF-8. Save it as JSON in that encoding.");
  }
}
