"""What each of Slack's error names means for a job.

Slack adds names without notice. One that is not listed here is tried again, since a needless try costs
little and a lost verdict cannot be had back.
"""

import ssl

from bot.delivery.messenger import Forbidden, Gone, Later, Rejected, Unfamiliar, Unreachable

DEAD_TOKEN = {"invalid_auth", "token_revoked", "token_expired", "account_inactive", "not_authed"}

UNTRUSTED = "untrusted_certificate"
UNTRUSTED_CURE = (
    "This Python does not trust the certificate that it is shown for Slack. The token is not at fault. "
    "On macOS, run Install Certificates.command in Python's folder. Behind a proxy that inspects traffic, "
    "set SSL_CERT_FILE in the environment to a file with the proxy's certificate. "
    "Otherwise install ca-certificates, and check the clock."
)

_GONE = {"message_not_found", "thread_not_found", "edit_window_closed"}
_UNREACHABLE = {
    *("not_in_channel", "channel_not_found", "is_archived", "is_inactive", "restricted_action"),
    *("restricted_action_read_only_channel", "posting_to_channel_denied"),
    *("restricted_action_thread_only_channel", "posting_to_general_channel_denied"),
}
_FORBIDDEN = {
    *("missing_scope", "no_permission", "access_denied", "not_allowed_token_type"),
    *("team_access_not_granted", "enterprise_is_restricted"),
}
_NOT_NOW = {
    *("ratelimited", "rate_limited", "message_limit_exceeded", "update_failed", "service_unavailable"),
    *("org_login_required", "team_added_to_org", "external_channel_migrating", "request_timeout"),
    *("ekm_access_denied", "accesslimited"),
}
_PERHAPS_DONE = {"internal_error", "fatal_error"}
_FINAL = {
    *("already_reacted", "no_reaction", "not_reactable", "thread_locked", "no_text", "block_mismatch"),
    *("user_not_found", "user_not_in_channel", "user_not_visible", "user_disabled", "messages_tab_disabled"),
    *("expired_trigger_id", "exchanged_trigger_id", "hash_conflict", "not_found", "not_enabled"),
    *("push_limit_reached", "unknown_method", "method_not_supported_for_channel_type"),
    *("storage_limit_reached", "blocked_file_type"),
}
_FINAL_STARTS = (
    *("invalid_", "missing_", "cant_", "cannot_", "too_many_"),
    *("restricted_action", "file_", "slack_connect_"),
)
_FINAL_ENDS = ("_too_long", "_too_large")


def failure_named(error: str) -> Later | Rejected:
    """What to raise for an error that Slack has named, other than a dead token."""
    if error in _GONE:
        return Gone(error)
    if error in _UNREACHABLE:
        return Unreachable(error)
    if error in _FORBIDDEN:
        return Forbidden(error)
    if error in _NOT_NOW:
        return Later(error)
    if error in _PERHAPS_DONE:
        return Later(error, unsure=True)
    if error in _FINAL or error.startswith(_FINAL_STARTS) or error.endswith(_FINAL_ENDS):
        return Rejected(error)
    return Unfamiliar(error, unsure=True)


def name_of(error: Exception) -> str:
    """A name for a failure to reach Slack. Its message is left out, since that may hold an address."""
    causes = error, getattr(error, "reason", None)
    if any(isinstance(cause, ssl.SSLCertVerificationError) for cause in causes):
        return UNTRUSTED
    return type(error).__name__
