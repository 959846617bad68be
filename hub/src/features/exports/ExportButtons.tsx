import { ActionIcon, Button, Modal, Tabs } from "@mantine/core";
import { FileDown, History } from "lucide-react";
import { useState, type ReactNode } from "react";
import { ExportHistory } from "./ExportHistory";
import { NewExport, type Exportable } from "./NewExport";

export function ExportButtons(props: Exportable): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const [tab, setTab] = useState<string | null>("new");
  const openAt = (wanted: string): void => {
    setTab(wanted);
    setOpen(true);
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
            <Tabs.Tab value="history">History</Tabs.Tab>
          </Tabs.List>
          <Tabs.Panel value="new">
            <NewExport {...props} onStarted={() => setTab("history")} />
          </Tabs.Panel>
          <Tabs.Panel value="history">
            {tab === "history" && <ExportHistory formId={props.formId} />}
          </Tabs.Panel>
        </Tabs>
      </Modal>
    </>
  );
}
