import { Anchor, Button, Group, Paper, Stack, Title } from "@mantine/core";
import { Printer } from "lucide-react";
import type { ReactNode } from "react";
import { Link, useLocation, useNavigate, useParams } from "react-router";
import { useCurrentForm } from "../forms/FormLayout";
import { Neighbours } from "./Neighbours";
import { SubmissionDetail } from "./SubmissionDetail";

/** Navigation state from the grid. It stays out of the address, which is for sharing. */
export interface CameFrom {
  ids: string[];
  search: string;
}

export function SubmissionPage(): ReactNode {
  const form = useCurrentForm();
  const { submissionId = "" } = useParams();
  const navigate = useNavigate();
  const cameFrom = useLocation().state as CameFrom | null;
  const go = (id: string): void =>
    void navigate(`../responses/${id}`, { state: cameFrom, replace: true });

  return (
    <Stack maw={760}>
      <Group gap="xs" className="screen-only">
        <Anchor
          component={Link}
          to={{ pathname: "../responses", search: cameFrom?.search }}
          size="sm"
          c="dimmed"
          mr="auto"
        >
          ← Back to the list
        </Anchor>
        <Neighbours ids={cameFrom?.ids ?? []} id={submissionId} onGo={go} />
        <Button
          variant="default"
          size="xs"
          leftSection={<Printer size={14} />}
          onClick={() => print()}
        >
          Print
        </Button>
      </Group>
      <Paper component="article" p="lg">
        <Title order={2} mb="sm">
          Response
        </Title>
        <SubmissionDetail key={submissionId} formId={form.id} id={submissionId} />
      </Paper>
    </Stack>
  );
}
