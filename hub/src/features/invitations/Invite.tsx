import { check, InviteUserDocument } from "@formgate/client";
import { Alert, Button, Textarea } from "@mantine/core";
import { useForm } from "@mantine/form";
import { UserPlus } from "lucide-react";
import { useState, type ReactNode } from "react";
import { useMutate } from "../../app/api";
import { REQUIRED } from "../../ui/fields";
import { formatCount } from "../../ui/format";
import { FormDialog } from "../../ui/FormDialog";
import { useAction } from "../../ui/useAction";
import { NoSmtpNotice } from "../mail/NoSmtpNotice";
import { parseRecipients } from "../notifications/recipients";
import { RolePicker } from "../roles/RolePicker";
import { SentDialog, type Sent } from "./SentDialog";

// Each is a request of its own, and a paste of the wrong column must not mail thousands.
const MAX_AT_ONCE = 200;

export function Invite(): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const [sent, setSent] = useState<Sent[]>([]);
  return (
    <>
      <Button leftSection={<UserPlus size={16} />} onClick={() => setOpen(true)}>
        Invite people
      </Button>
      {isOpen && (
        <InviteDialog
          sentCount={sent.length}
          onSent={(one) => setSent((others) => [...others, one])}
          onClose={() => setOpen(false)}
        />
      )}
      {!isOpen && sent.length > 0 && (
        <SentDialog
          title={`${formatCount(sent.length, "invitation")} made`}
          sent={sent}
          onClose={() => setSent([])}
        />
      )}
    </>
  );
}

interface Props {
  sentCount: number;
  onSent: (sent: Sent) => void;
  onClose: () => void;
}

function InviteDialog({ sentCount, onSent, onClose }: Props): ReactNode {
  const mutate = useMutate();
  const fields = useForm({ initialValues: { addresses: "", roleIds: [] as string[] } });
  const invite = useAction(async () => {
    const { addresses, roleIds } = fields.getValues();
    const left = new Set(parseRecipients(addresses.toLowerCase()));
    if (left.size === 0 || left.size > MAX_AT_ONCE) {
      fields.setFieldError("addresses", `Give from 1 to ${MAX_AT_ONCE} addresses at a time.`);
      return;
    }
    const refusals: ReactNode[] = [];
    for (const email of [...left]) {
      const { inviteUser } = await mutate(InviteUserDocument, { input: { email, roleIds } });
      const refusal = inviteUser.errors.find(({ path }) => path[0] === "email");
      if (refusal) {
        refusals.push(
          <span key={email} style={{ display: "block" }}>
            {email}: {refusal.message}
          </span>,
        );
        continue;
      }
      check(inviteUser);
      onSent({ email, url: inviteUser.url });
      // Whatever stops the rest, the field holds those that are still to be invited.
      left.delete(email);
      fields.setFieldValue("addresses", [...left].join("\n"));
    }
    if (refusals.length > 0) fields.setFieldError("addresses", refusals);
    else onClose();
  }, fields);

  return (
    <FormDialog
      title="Invite people"
      submitLabel="Invite"
      size="lg"
      action={invite}
      onClose={() => !invite.isPending && onClose()}
    >
      <NoSmtpNotice />
      {sentCount > 0 && (
        <Alert role="status">
          {formatCount(sentCount, "invitation")} made. The addresses below are left.
        </Alert>
      )}
      <Textarea
        label="Addresses"
        description="One or several, typed or pasted from a mail program or a spreadsheet."
        autosize
        minRows={2}
        maxRows={8}
        inputMode="email"
        readOnly={invite.isPending}
        data-autofocus
        {...REQUIRED}
        {...fields.getInputProps("addresses")}
      />
      <RolePicker
        action="INVITE"
        description="You can give only what you hold. Further admins are made after they have joined."
        {...fields.getInputProps("roleIds")}
      />
    </FormDialog>
  );
}
