import { unwrap, UpdateAccountDocument } from "@formgate/client";
import { Button, Stack, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { notifications } from "@mantine/notifications";
import type { ReactNode } from "react";
import { reloadViewer, useMutate } from "../../app/api";
import { ErrorAlert } from "../../ui/ErrorAlert";
import { REQUIRED } from "../../ui/fields";
import { Panel } from "../../ui/Section";
import { useAction } from "../../ui/useAction";
import { useUser } from "../sessions/viewer";

export function NameForm(): ReactNode {
  const mutate = useMutate();
  const { name } = useUser();
  const fields = useForm({ initialValues: { name } });
  const save = useAction(async () => {
    const { updateAccount } = await mutate(UpdateAccountDocument, { input: fields.getValues() });
    fields.setValues({ name: unwrap(updateAccount, "viewer").name });
    await reloadViewer();
    notifications.show({ message: "Name saved" });
  }, fields);
  return (
    <Panel title="Name" text="As the other members see it.">
      <form onSubmit={fields.onSubmit(save.run)}>
        <Stack gap="sm">
          <TextInput
            label="Your name"
            autoComplete="name"
            {...REQUIRED}
            {...fields.getInputProps("name")}
          />
          <ErrorAlert error={save.error} />
          <Button
            type="submit"
            mr="auto"
            disabled={fields.values.name === name}
            loading={save.isPending}
          >
            Save name
          </Button>
        </Stack>
      </form>
    </Panel>
  );
}
