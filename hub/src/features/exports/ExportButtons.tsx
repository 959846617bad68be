import { ActionIcon, Button, Modal, Tabs } from "@mantine/core";
import { FileDown, History } from "lucide-react";
import { useRef, useState, type ReactNode } from "react";
import { ExportHistory } from "./ExportHistory";
import { NewExport, type Exportable } from "./NewExport";

export function ExportButtons(props: Exportable): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const [tab, setTab] = useState<string | null>("new");
  const openAt = (wanted: string): void => {
    setTab(wanted);
    setOpen(true);
  };
  const historyTab = useRef<HTMLButtonElement>(null);
  const follow = (): void => {
    setTab("history");
    // The button that had the focus is about to be hidden.
    historyTab.current?.focus();
  };
  return (
    <>
      <Button variant="default" leftSection={<FileDown size={16} />} onClick={() => openAt("new")}>
        Export
      </Button>
      <ActionIcon
        variant="default"
        size="input-sm"
        aria-label="Export history"
        title="Export history"
        onClick={() => openAt("history")}
      >
        <History size={16} />
      </ActionIcon>
      <Modal
        opened={isOpen}
        title="Export"
        size="lg"
        centered={false}
        onClose={() => setOpen(false)}
      >
        <Tabs value={tab} onChange={setTab}>
          <Tabs.List mb="md">
            <Tabs.Tab value="new">New export</Tabs.Tab>
            <Tabs.Tab value="history" ref={historyTab}>
              History
            </Tabs.Tab>
          </Tabs.List>
          <Tabs.Panel value="new">
            <NewExport {...props} onStarted={follow} />
          </Tabs.Panel>
          <Tabs.Panel value="history">
            {tab === "history" && <ExportHistory formId={props.formId} />}
          </Tabs.Panel>
        </Tabs>
      </Modal>
    </>
  );
}
