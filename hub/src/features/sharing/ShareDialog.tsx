import type { FormFieldsFragment } from "@formgate/client";
import { Button, Modal, Stack } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { Share2 } from "lucide-react";
import type { ReactNode } from "react";
import { Section } from "../../ui/Section";
import { Snippet } from "../../ui/Snippet";
import { whoCanAnswer } from "../forms/availability";
import { FormLink } from "../forms/FormLink";
import { embedCode } from "./embedCode";
import { QrCode } from "./QrCode";

export function ShareButton({ form }: { form: FormFieldsFragment }): ReactNode {
  const [isOpen, { open, close }] = useDisclosure();
  return (
    <>
      <Button variant="light" size="compact-sm" leftSection={<Share2 size={14} />} onClick={open}>
        Share
      </Button>
      <Modal opened={isOpen} title="Share this form" size="lg" onClose={close}>
        <Stack gap="lg">
          <Section title="Link" text={whoCanAnswer(form)}>
            <FormLink url={form.url} />
            <QrCode url={form.url} name={form.name} />
          </Section>
          <Section
            title="Embed"
            text={
              form.isPublic
                ? "Paste this into your page's HTML. The frame grows and shrinks with the form."
                : "A private form needs a sign-in, which doesn't work inside another site. Make it public to embed it."
            }
          >
            {form.isPublic && <Snippet>{embedCode(form)}</Snippet>}
          </Section>
        </Stack>
      </Modal>
    </>
  );
}
