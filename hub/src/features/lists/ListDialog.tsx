import {
  CreateDataListDocument,
  unwrap,
  UpdateDataListDocument,
  type DataListFieldsFragment,
} from "@formgate/client";
import { Alert, Switch, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import type { ReactNode } from "react";
import { useNavigate } from "react-router";
import { useMutate } from "../../app/api";
import { REQUIRED } from "../../ui/fields";
import { FormDialog } from "../../ui/FormDialog";
import { useAction } from "../../ui/useAction";

interface Props {
  /** Without it, a new one is made. */
  list?: DataListFieldsFragment;
  onClose: () => void;
}

export function ListDialog({ list, onClose }: Props): ReactNode {
  const mutate = useMutate();
  const navigate = useNavigate();
  const fields = useForm({
    initialValues: {
      name: list?.name ?? "",
      key: "",
      description: list?.description ?? "",
      defaultLocale: list?.defaultLocale ?? "en",
      locales: list?.locales.join(", ") ?? "",
      isActive: list?.isActive ?? true,
    },
  });
  const { key, ...values } = fields.getValues();
  const locales = values.locales
    .toLowerCase()
    .split(/[\s,;]+/)
    .filter(Boolean);
  // A language that becomes the default one loses the labels that it had as a further one.
  const dropped =
    list?.locales.filter(
      (code) => !locales.includes(code) || code === values.defaultLocale.trim().toLowerCase(),
    ) ?? [];
  const save = useAction(async () => {
    const input = { ...values, locales, description: values.description || null };
    if (list) {
      const { updateDataList } = await mutate(UpdateDataListDocument, {
        input: { ...input, id: list.id, revision: list.revision },
      });
      unwrap(updateDataList, "dataList");
    } else {
      const { createDataList } = await mutate(CreateDataListDocument, {
        input: { ...input, key: key || null },
      });
      await navigate(`/library/lists/${unwrap(createDataList, "dataList").id}`);
    }
    onClose();
  }, fields);

  return (
    <FormDialog
      title={list ? "List settings" : "New data list"}
      submitLabel={list ? "Save list" : "Create list"}
      action={save}
      onClose={onClose}
    >
      <TextInput label="Name" data-autofocus {...REQUIRED} {...fields.getInputProps("name")} />
      {!list && (
        <TextInput
          label="Key (optional)"
          description="Forms know the list by it, so it never changes."
          placeholder="Made from the name"
          {...fields.getInputProps("key")}
        />
      )}
      <TextInput label="Description (optional)" {...fields.getInputProps("description")} />
      <TextInput
        label="Language of the labels"
        description="A code, such as en or pt-br."
        {...REQUIRED}
        {...fields.getInputProps("defaultLocale")}
      />
      <TextInput
        label="Further languages (optional)"
        description="Importing a file adds those that it has."
        placeholder="de, fr"
        {...fields.getInputProps("locales")}
      />
      {dropped.length > 0 && (
        <Alert color="yellow">Saving deletes the labels in {dropped.join(", ")}.</Alert>
      )}
      {list && (
        <Switch
          label="Active"
          description="Respondents can't search an inactive list."
          {...fields.getInputProps("isActive", { type: "checkbox" })}
        />
      )}
    </FormDialog>
  );
}
