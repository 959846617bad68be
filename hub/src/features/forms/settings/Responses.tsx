import { NumberInput, Radio, Stack } from "@mantine/core";
import type { ReactNode } from "react";
import { formatCount } from "../../../ui/format";
import { Panel } from "../../../ui/Section";
import { allows } from "../tabs";
import type { Fields, Settings } from "./values";

const WHOLE_NUMBER = {
  allowDecimal: false,
  allowNegative: false,
  hideControls: true,
  // More would not fit GraphQL's Int, and the server has the exact limits.
  maxLength: 9,
  styles: { wrapper: { maxWidth: 260 } },
};

interface Props {
  form: Settings;
  fields: Fields;
  usualResumeHours: number | null;
}

export function Responses({ form, fields, usualResumeHours }: Props): ReactNode {
  const mayErase = allows(form, "SET_RETENTION");
  return (
    <Panel title="Responses">
      <Radio.Group
        label="Answers that break the form's rules"
        description="The server checks each response as it is completed."
        {...fields.getInputProps("answerChecking")}
      >
        <Stack gap="xs" mt="xs">
          <Radio
            value="ENFORCE"
            label="Refuse"
            description="The respondent is asked to correct them. Nothing is lost meanwhile."
          />
          <Radio
            value="FLAG"
            label="Accept and flag"
            description="The response is marked, and says what was wrong."
          />
          <Radio
            value="OFF"
            label="Don't check"
            description="Whatever is sent is stored, unknown keys too."
          />
        </Stack>
      </Radio.Group>
      <NumberInput
        label="Hours to resume"
        description="How long after their last save a respondent can come back to a response."
        placeholder={`As the workspace: ${usualResumeHours ? formatCount(usualResumeHours, "hour") : "no limit"}`}
        {...WHOLE_NUMBER}
        {...fields.getInputProps("resumeHours")}
      />
      <NumberInput
        label="Hours until a response lapses"
        description="An unfinished response that is left for so long is marked as lapsed. It can still be resumed."
        placeholder="Never"
        {...WHOLE_NUMBER}
        {...fields.getInputProps("lapseHours")}
      />
      <NumberInput
        label="Days to keep responses"
        description={`A response is erased for good so long after its completion or, without one, its last change.${mayErase ? "" : " Only those who may delete responses can change this."}`}
        placeholder="For ever"
        disabled={!mayErase}
        {...WHOLE_NUMBER}
        {...fields.getInputProps("retentionDays")}
      />
    </Panel>
  );
}
