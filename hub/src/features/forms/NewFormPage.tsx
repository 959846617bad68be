import { CreateFormDocument, unwrap } from "@formgate/client";
import {
  Anchor,
  Button,
  Group,
  Paper,
  Radio,
  SimpleGrid,
  Stack,
  Text,
  TextInput,
  ThemeIcon,
  Title,
} from "@mantine/core";
import { useForm } from "@mantine/form";
import { useState, type ReactNode } from "react";
import { Link, useNavigate } from "react-router";
import { useMutate } from "../../app/api";
import { SAVED, UnsavedGuard } from "../../ui/UnsavedGuard";
import { useAction } from "../../ui/useAction";
import { DefinitionError } from "../editor/DefinitionError";
import { requireDefinition } from "../editor/definitionText";
import { JsonEditor } from "../editor/JsonEditor";
import { STARTERS, type Starter } from "./starters";

export function NewFormPage(): ReactNode {
  const mutate = useMutate();
  const navigate = useNavigate();
  const [starter, setStarter] = useState(STARTERS[0]);
  const [pasted, setPasted] = useState("");
  const fields = useForm({ initialValues: { name: starter.formName } });

  const choose = (label: string): void => {
    const chosen = STARTERS.find((candidate) => candidate.label === label) ?? starter;
    if (["", starter.formName].includes(fields.getValues().name))
      fields.setValues({ name: chosen.formName });
    setStarter(chosen);
  };
  const create = useAction(async () => {
    const input = {
      ...fields.getValues(),
      definition: starter.definition ?? requireDefinition(pasted),
    };
    const { createForm } = await mutate(CreateFormDocument, { input });
    await navigate(`/forms/${unwrap(createForm, "form").id}/edit`, { replace: true, state: SAVED });
  }, fields);

  return (
    <form onSubmit={fields.onSubmit(create.run)}>
      <title>New form · Formgate</title>
      <Stack maw={920}>
        <div>
          <Anchor component={Link} to="/" size="sm" c="dimmed">
            ← Forms
          </Anchor>
          <Title>New form</Title>
        </div>
        <Radio.Group label="Start from" value={starter.label} onChange={choose}>
          <SimpleGrid cols={{ base: 1, xs: 2, md: 4 }} spacing="sm" mt={6}>
            {STARTERS.map((choice) => (
              <StarterCard key={choice.label} starter={choice} isChosen={choice === starter} />
            ))}
          </SimpleGrid>
        </Radio.Group>
        {!starter.definition && (
          <Paper h={320} style={{ overflow: "hidden" }}>
            <JsonEditor text={pasted} onChange={setPasted} />
          </Paper>
        )}
        <TextInput
          label="Name"
          maw={454}
          required
          withAsterisk={false}
          {...fields.getInputProps("name")}
        />
        <DefinitionError error={create.error} text={pasted} />
        <Group>
          <Button type="submit" loading={create.isPending}>
            Create form
          </Button>
        </Group>
      </Stack>
      <UnsavedGuard when={pasted !== ""} />
    </form>
  );
}

function StarterCard({ starter, isChosen }: { starter: Starter; isChosen: boolean }): ReactNode {
  return (
    <Radio.Card
      value={starter.label}
      p="md"
      bg={isChosen ? "pine.0" : "var(--fg-surface)"}
      display="flex"
      style={{ borderColor: isChosen ? "var(--fg-accent)" : undefined }}
    >
      <Group gap="sm" align="flex-start">
        <ThemeIcon variant={isChosen ? "filled" : "light"} size="lg">
          <starter.icon size={18} />
        </ThemeIcon>
        <div style={{ flex: "1 1 11rem" }}>
          <Text fw={600}>{starter.label}</Text>
          <Text size="sm" c="dimmed">
            {starter.summary}
          </Text>
        </div>
      </Group>
    </Radio.Card>
  );
}
