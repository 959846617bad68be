import type { DataListFieldsFragment } from "@formgate/client";
import { TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import type { ReactNode } from "react";
import { REQUIRED } from "../../ui/fields";
import { FormDialog } from "../../ui/FormDialog";
import { useAction } from "../../ui/useAction";
import { useItemEditing, type Item } from "./listItems";

interface Props {
  list: DataListFieldsFragment;
  /** Without it, one is added. */
  item?: Item;
  onClose: () => void;
}

export function ItemDialog({ list, item, onClose }: Props): ReactNode {
  const edit = useItemEditing(list.id);
  const labels = ["default", ...list.locales].map(
    (locale) => [locale, item?.labels[locale] ?? ""] as const,
  );
  const fields = useForm<Item>({
    initialValues: { value: item?.value ?? "", labels: Object.fromEntries(labels) },
  });
  const save = useAction(async () => {
    const typed = fields.getValues();
    await edit((items) => {
      const index = items.findIndex(({ value }) => value === item?.value);
      const wanted = typed.value.trim().toLowerCase();
      // The server would name the two by their places in a list that the user never sees whole.
      const twin = items.find(({ value }, at) => at !== index && value.toLowerCase() === wanted);
      if (twin) throw new Error(`“${twin.labels.default}” has this value already.`);
      return index < 0 ? [...items, typed] : items.with(index, typed);
    });
    onClose();
  });

  return (
    <FormDialog
      title={item ? "Edit item" : "Add an item"}
      submitLabel="Save item"
      action={save}
      onClose={onClose}
    >
      <TextInput
        label="Value"
        description={`What answers hold.${item ? " Those already given keep the old one." : ""}`}
        data-autofocus
        {...REQUIRED}
        {...fields.getInputProps("value")}
      />
      <TextInput
        label={`Label (${list.defaultLocale})`}
        {...REQUIRED}
        {...fields.getInputProps("labels.default")}
      />
      {list.locales.map((locale) => (
        <TextInput
          key={locale}
          label={`Label (${locale}, optional)`}
          {...fields.getInputProps(`labels.${locale}`)}
        />
      ))}
    </FormDialog>
  );
}
