import { TestMailDocument, unwrap, type MailKind } from "@formgate/client";
import { Button, Group, Stack, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useState, type ReactNode } from "react";
import { useMutate } from "../../app/api";
import { ErrorAlert } from "../../ui/ErrorAlert";
import { useAction } from "../../ui/useAction";
import { TestOutcome } from "../jobs/TestOutcome";
import { useUser } from "../sessions/viewer";

export function TestMail({ kind, isUnsaved }: { kind: MailKind; isUnsaved: boolean }): ReactNode {
  const mutate = useMutate();
  const fields = useForm({ initialValues: { to: useUser().email } });
  const [jobId, setJobId] = useState<string>();
  const send = useAction(async () => {
    setJobId(undefined);
    const { testMail } = await mutate(TestMailDocument, { input: { kind, ...fields.getValues() } });
    setJobId(unwrap(testMail, "job").id);
  }, fields);

  return (
    <form onSubmit={fields.onSubmit(send.run)}>
      <Stack gap="sm">
        <TextInput
          label="Send a test to"
          description={isUnsaved && "Save first: a test uses the saved template."}
          inputWrapperOrder={["label", "input", "description", "error"]}
          inputMode="email"
          styles={{ wrapper: { flex: 1 } }}
          inputContainer={(input) => (
            <Group gap="xs" wrap="nowrap" align="flex-start">
              {input}
              <Button type="submit" variant="default" disabled={isUnsaved} loading={send.isPending}>
                Send
              </Button>
            </Group>
          )}
          {...fields.getInputProps("to")}
        />
        <ErrorAlert error={send.error} />
        {jobId && <TestOutcome key={jobId} jobId={jobId} />}
      </Stack>
    </form>
  );
}
