import { PersonDocument } from "@formgate/client";
import { Anchor, Button, Divider, Group, Stack, Text } from "@mantine/core";
import { useState, type ReactNode } from "react";
import { Link } from "react-router";
import { useLoad } from "../../../app/api";
import { DetailDrawer } from "../../../ui/DetailDrawer";
import { Facts } from "../../../ui/Facts";
import { formatTime } from "../../../ui/format";
import { useLeaving } from "../../../ui/leaving";
import { Loaded } from "../../../ui/Loaded";
import { useCurrentForm } from "../../forms/FormLayout";
import { allows } from "../../forms/tabs";
import { responsePath } from "../../submissions/paths";
import { PersonLink } from "../links/PersonLink";
import { TryAsPerson } from "../links/TryAsPerson";
import { MATCH_KEYS } from "../matchKeys";
import { PEOPLE_CHANGES, type Overview, type Person } from "../overview";
import { RemoveDialog } from "../people/RemoveDialog";
import { useView } from "../people/view";
import { StateBadge, STATES } from "../states";
import { CampaignMail } from "./CampaignMail";
import { CorrectDialog } from "./CorrectDialog";
import { PersonValues } from "./PersonValues";

interface Props extends Overview {
  onRemoved: (person: Person) => void;
}

/** Shows the person whom the address names. */
export function PersonDrawer({ onRemoved, ...overview }: Props): ReactNode {
  const [{ person: id }, setView] = useView();
  const close = (): void => setView(({ page }) => ({ person: "", page }));
  const leaving = useLeaving(() => Promise.resolve().then(close), "It could not be closed");
  return (
    <>
      <DetailDrawer title="Person" opened={id !== ""} onClose={leaving.start}>
        {id && (
          <PersonById
            key={id}
            id={id}
            {...overview}
            onRemoved={(person) => {
              close();
              onRemoved(person);
            }}
          />
        )}
      </DetailDrawer>
      {leaving.question}
    </>
  );
}

function PersonById({ id, ...props }: Props & { id: string }): ReactNode {
  return (
    <Loaded load={useLoad(PersonDocument, { id }, PEOPLE_CHANGES)}>
      {({ participant }) =>
        participant ? (
          <Details person={participant} {...props} />
        ) : (
          <Text c="dimmed">This person is no longer in the audience.</Text>
        )
      }
    </Loaded>
  );
}

function Details({
  person,
  audience,
  campaigns,
  onRemoved,
}: Props & { person: Person }): ReactNode {
  const form = useCurrentForm();
  const [isRemoving, setRemoving] = useState(false);
  const [isCorrecting, setCorrecting] = useState(false);
  const canTest = allows(form, "TEST_AS_PERSON");
  const { identifier, isTest, submissionId } = person;
  return (
    <>
      <Stack gap="xs">
        <Group gap="0 0.5rem">
          <Text size="lg" fw={600} style={{ overflowWrap: "anywhere" }}>
            {identifier}
          </Text>
          <StateBadge person={person} />
        </Group>
        <Facts
          facts={{
            State: isTest
              ? "For trying the form out. They get no mail, and aren't counted."
              : STATES[person.state].meaning,
            Response: submissionId && allows(form, "VIEW_SUBMISSIONS") && (
              <Anchor component={Link} to={responsePath(form.id, submissionId)} inherit>
                Open their response
              </Anchor>
            ),
            Added: formatTime(person.createdAt),
          }}
        />
        {(isTest || allows(form, "SEND_PERSONAL_LINKS")) && (
          <Button variant="default" size="xs" mr="auto" onClick={() => setCorrecting(true)}>
            Correct the {MATCH_KEYS[audience.matchKey].noun}
          </Button>
        )}
      </Stack>
      {canTest && <TryAsPerson participantId={person.id} />}
      <Divider />
      {(!isTest || canTest) && (
        <>
          <PersonLink key={`${identifier} ${person.address}`} person={person} />
          <Divider />
        </>
      )}
      {!isTest && (
        <>
          <CampaignMail person={person} campaigns={campaigns} />
          <Divider />
        </>
      )}
      <PersonValues audience={audience} person={person} />
      <Divider />
      <Button variant="light" color="red" mr="auto" onClick={() => setRemoving(true)}>
        Remove this person
      </Button>
      {isCorrecting && (
        <CorrectDialog audience={audience} person={person} onClose={() => setCorrecting(false)} />
      )}
      {isRemoving && (
        <RemoveDialog
          who={identifier}
          which={{ participantIds: [person.id] }}
          hasTestPeople={isTest}
          onRemoved={() => onRemoved(person)}
          onClose={() => setRemoving(false)}
        />
      )}
    </>
  );
}
