import { Alert } from "@mantine/core";
import { MailWarning } from "lucide-react";
import type { ReactNode } from "react";
import { useUser } from "../sessions/viewer";

export function NoSmtpNotice(): ReactNode {
  if (useUser().tenant.sendsMail) return null;
  return (
    <Alert
      color="yellow"
      role="note"
      icon={<MailWarning size={18} />}
      title="This server sends no mail"
    >
      Each message is saved as an .eml file in its data directory, and reaches no one. To send mail,
      the server's operator sets FORMGATE_SMTP_HOST and FORMGATE_MAIL_FROM.
    </Alert>
  );
}
