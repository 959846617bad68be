"""An OpenID provider on loopback, shaped like Keycloak. It signs in `user` without asking."""

import base64
import hashlib
import secrets
import socket
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, urlencode

from joserfc import jwt
from joserfc.jwk import ECKey, KeySet
from starlette.applications import Starlette
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.routing import Route

from tests.support.peers import LOOPBACK
from tests.support.site import serve_app

CLIENT, SECRET, AUDIENCE = "hub", "s3cret", "forms-api"


def new_key():
    return ECKey.generate_key("P-256", auto_kid=True)


def person(*roles, sub="ada", **claims):
    details = {"email": f"{sub}@example.test", "email_verified": True, "name": sub.title()}
    return {"sub": sub, "realm_access": {"roles": [*roles]}} | details | claims


@dataclass
class Provider:
    issuer: str
    clock: object
    user: dict = field(default_factory=lambda: person("staff"))
    # The last one signs.
    keys: list = field(default_factory=lambda: [new_key()])
    # Replaces claims of the next ID tokens.
    id_token_claims: dict = field(default_factory=dict)
    is_down: bool = False
    key_fetches: int = 0
    _codes: dict = field(default_factory=dict)

    @property
    def settings(self):
        return {
            "oidc_issuer": self.issuer,
            "oidc_client_id": CLIENT,
            "oidc_client_secret": SECRET,
            "oidc_name": "Campus ID",
            "oidc_audiences": AUDIENCE,
            "oidc_role_map": "staff=Creator, it=admin, students=Respondent",
        }

    def token(self, claims, key=None):
        """A claim that is None is left out."""
        now, key = int(self.clock().timestamp()), key or self.keys[-1]
        whole = {"iss": self.issuer, "aud": AUDIENCE, "iat": now, "exp": now + 300}
        whole |= {"typ": "Bearer"} | claims
        given = {name: value for name, value in whole.items() if value is not None}
        return jwt.encode({"alg": "ES256", "kid": key.kid}, given, key)

    async def configuration(self, _request):
        endpoints = ("authorization_endpoint", "token_endpoint", "userinfo_endpoint", "jwks_uri")
        urls = {name: f"{self.issuer}/{name}" for name in endpoints}
        return JSONResponse({"issuer": self.issuer} | urls, 503 if self.is_down else 200)

    async def jwks_uri(self, _request):
        self.key_fetches += 1
        return JSONResponse(KeySet(self.keys).as_dict(private=False))

    async def authorization_endpoint(self, request):
        asked, code = request.query_params, secrets.token_hex()
        assert (asked["client_id"], asked["code_challenge_method"]) == (CLIENT, "S256")
        self._codes[code] = asked
        answer = {"code": code} if self.user else {"error": "access_denied"}
        query = urlencode(answer | {"state": asked["state"]})
        return RedirectResponse(f"{asked['redirect_uri']}?{query}", 302)

    async def token_endpoint(self, request):
        form = dict(parse_qsl((await request.body()).decode()))
        asked = self._codes.pop(form["code"], {})
        digest = hashlib.sha256(form["code_verifier"].encode()).digest()
        if (
            request.headers["authorization"][6:] != _base64(f"{CLIENT}:{SECRET}".encode())
            or asked.get("code_challenge") != _base64(digest).rstrip("=")
            or asked["redirect_uri"] != form["redirect_uri"]
        ):
            return JSONResponse({"error": "invalid_grant"}, 400)
        # Each of the three holds something that the others lack.
        identity = {"sub": self.user["sub"], "aud": CLIENT, "nonce": asked["nonce"], "typ": "ID"}
        return JSONResponse(
            {
                "id_token": self.token(identity | self.id_token_claims),
                "access_token": self.token(self.user | {"email": None}),
                "token_type": "Bearer",
            }
        )

    async def userinfo_endpoint(self, request):
        if not request.headers.get("authorization", "").startswith("Bearer ey"):
            return Response(status_code=401)
        return JSONResponse({name: v for name, v in self.user.items() if name != "realm_access"})


def _base64(data):
    return base64.urlsafe_b64encode(data).decode()


@asynccontextmanager
async def run_provider(clock):
    with socket.create_server((LOOPBACK, 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        provider = Provider(f"http://{LOOPBACK}:{listener.getsockname()[1]}/realm", clock)
        routes = [
            Route("/realm/.well-known/openid-configuration", provider.configuration),
            Route("/realm/jwks_uri", provider.jwks_uri),
            Route("/realm/authorization_endpoint", provider.authorization_endpoint),
            Route("/realm/token_endpoint", provider.token_endpoint, methods=["POST"]),
            Route("/realm/userinfo_endpoint", provider.userinfo_endpoint),
        ]
        async with serve_app(Starlette(routes=routes), listener):
            yield provider
