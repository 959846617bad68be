import { Anchor, Avatar, Box, Container, Group, Menu, Text, UnstyledButton } from "@mantine/core";
import { notifications } from "@mantine/notifications";
import { LogOut } from "lucide-react";
import type { ReactNode } from "react";
import { Link, NavLink, Outlet, useLocation } from "react-router";
import { useUser } from "../features/sessions/SessionGate";
import { client } from "../page";
import { describeError } from "../ui/ErrorAlert";
import tabs from "../ui/tabs.module.css";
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

function WorkspaceNav(): ReactNode {
  const isInForms = /^\/(forms\/|$)/.test(useLocation().pathname);
  return (
    <nav aria-label="Workspace" className={tabs.workspace}>
      <Link to="/" aria-current={isInForms ? "page" : undefined}>
        Forms
      </Link>
      <NavLink to="/webhooks">Webhooks</NavLink>
      <NavLink to="/mail">Mail</NavLink>
      <NavLink to="/jobs">Jobs</NavLink>
    </nav>
  );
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
          <Group gap="0 var(--mantine-spacing-lg)">
            <Anchor component={Link} to="/" underline="never" py={12}>
              <Wordmark />
            </Anchor>
            <WorkspaceNav />
            <Anchor href={client.url} target="_blank" size="sm" c="dimmed" ml="auto">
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
