import { Alert, Button, Stack, Text, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { MailCheck } from "lucide-react";
import { useState, type ReactNode } from "react";
import { ErrorAlert } from "../../ui/ErrorAlert";
import { REQUIRED } from "../../ui/fields";
import { useAction } from "../../ui/useAction";

interface Props {
  email?: string;
  intro: string;
  send: (email: string) => Promise<void>;
  describeSent: (email: string) => string;
}

/** Takes an address, to which the server mails a link. */
export function MailLinkForm({ email = "", intro, send, describeSent }: Props): ReactNode {
  const fields = useForm({ initialValues: { email } });
  const [isSent, setSent] = useState(false);
  const ask = useAction(() => send(fields.getValues().email).then(() => setSent(true)), fields);
  if (isSent)
    return (
      <Stack>
        <Alert role="status" icon={<MailCheck size={18} />} title="Check your mail">
          {describeSent(fields.values.email)}
        </Alert>
        <Button variant="default" onClick={() => setSent(false)}>
          Use another address
        </Button>
      </Stack>
    );
  return (
    <form onSubmit={fields.onSubmit(ask.run)}>
      <Stack>
        <Text c="dimmed">{intro}</Text>
        <TextInput
          label="Email"
          type="email"
          autoComplete="email"
          autoFocus
          {...REQUIRED}
          {...fields.getInputProps("email")}
        />
        <ErrorAlert error={ask.error} />
        <Button type="submit" loading={ask.isPending}>
          Send me a link
        </Button>
      </Stack>
    </form>
  );
}
