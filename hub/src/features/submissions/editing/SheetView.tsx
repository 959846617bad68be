import { Box, Group, Paper, Stack } from "@mantine/core";
import { useEffect, type ReactNode } from "react";
import { SurveyView } from "../../../survey/SurveyView";
import { ErrorAlert } from "../../../ui/ErrorAlert";
import type { Sheet } from "./sheet";

interface Props {
  sheet: Sheet;
  error: unknown;
  onEdit: () => void;
  /** The buttons, which stay in sight. */
  children: ReactNode;
}

export function SheetView({ sheet: { survey }, error, onEdit, children }: Props): ReactNode {
  useEffect(() => {
    survey.onValueChanged.add(onEdit);
    return () => survey.onValueChanged.remove(onEdit);
  }, [survey, onEdit]);
  return (
    <>
      {/* The model hears of typed text only once its field is left. */}
      <Paper style={{ overflow: "clip", isolation: "isolate" }} onInput={onEdit}>
        <SurveyView survey={survey} />
      </Paper>
      <Paper pos="sticky" bottom={8} p="xs" shadow="md">
        <Stack gap="xs">
          {Boolean(error) && (
            <Box mah="25vh" style={{ overflowY: "auto", whiteSpace: "pre-line" }}>
              <ErrorAlert error={error} />
            </Box>
          )}
          <Group gap="xs" justify="flex-end">
            {children}
          </Group>
        </Stack>
      </Paper>
    </>
  );
}
