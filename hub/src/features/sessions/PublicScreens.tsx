import { useState, type ReactNode } from "react";
import { Outlet, useLocation } from "react-router";
import { Provider } from "urql";
import { createUrqlClient } from "../../app/api";

/** The screens that need no session. Each link starts afresh, even if only its token differs. */
export function PublicScreens(): ReactNode {
  const { pathname, hash } = useLocation();
  return <Screen key={pathname + hash} />;
}

function Screen(): ReactNode {
  const [urql] = useState(createUrqlClient);
  return (
    <Provider value={urql}>
      <Outlet />
    </Provider>
  );
}
