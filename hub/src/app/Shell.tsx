import { Anchor, Avatar, Box, Container, Group, Menu, Text, UnstyledButton } from "@mantine/core";
import { notifications } from "@mantine/notifications";
import { LogOut } from "lucide-react";
import type { ReactNode } from "react";
import { Link, Outlet } from "react-router";
import { useUser } from "../features/sessions/SessionGate";
import { client } from "../page";
import { describeError } from "../ui/ErrorAlert";
import { Wordmark } from "../ui/Wordmark";

async function signOut(): Promise<void> {
  try {
    await client.session.signOut();
    // A fresh page leaves nothing of this user in memory.
    location.assign(document.baseURI);
  } catch (error) {
    notifications.show({
      color: "red",
      title: "You are still signed in",
      message: describeError(error),
    });
  }
}

export function Shell(): ReactNode {
  const user = useUser();
  return (
    <>
      <Box
        component="header"
        className="screen-only"
        bg="var(--fg-surface)"
        style={{ borderBottom: "1px solid var(--fg-line)" }}
      >
        <Container size="xl">
          <Group h={56} gap="lg" wrap="nowrap">
            <Anchor component={Link} to="/" underline="never" mr="auto">
              <Wordmark />
            </Anchor>
            <Anchor href={client.url} target="_blank" size="sm" c="dimmed">
              API
            </Anchor>
            <Menu position="bottom-end" width={240}>
              <Menu.Target>
                <UnstyledButton aria-label="Account">
                  <Avatar name={user.name} color="pine" size={34} />
                </UnstyledButton>
              </Menu.Target>
              <Menu.Dropdown>
                <Box px="sm" py="xs">
                  <Text size="sm" fw={600} truncate>
                    {user.name}
                  </Text>
                  <Text size="xs" c="dimmed" truncate>
                    {user.email}
                  </Text>
                  <Text size="xs" c="dimmed" truncate>
                    {user.tenant.name}
                  </Text>
                </Box>
                <Menu.Divider />
                <Menu.Item leftSection={<LogOut size={16} />} onClick={() => void signOut()}>
                  Sign out
                </Menu.Item>
              </Menu.Dropdown>
            </Menu>
          </Group>
        </Container>
      </Box>
      <Container component="main" size="xl" py="lg">
        <Outlet />
      </Container>
    </>
  );
}
