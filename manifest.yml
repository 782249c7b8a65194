# Each team creates its own Slack app from this file. `oddsmith setup` prints a link that fills it in.
display_information:
  name: Oddsmith
  description: Team forecasting that records why, and does the inference exactly
  background_color: "#1f3a5f"
features:
  bot_user:
    display_name: Oddsmith
    always_online: false
  app_home:
    home_tab_enabled: true
    messages_tab_enabled: true
    messages_tab_read_only_enabled: false
  slash_commands:
    - command: /forecast
      description: Ask a question, or look one up
      usage_hint: Will v2 ship by March 31?
      should_escape: true
  shortcuts:
    - name: Use as evidence
      type: message
      callback_id: use_as_evidence
      description: Add this message to a question's evidence
    - name: Forecast this
      type: message
      callback_id: forecast_this
      description: Turn this message into a question
oauth_config:
  scopes:
    bot:
      - commands # the slash command and the shortcuts
      - chat:write # cards, receipts and private answers
      - channels:history # replies in a card's thread, in public channels
      - groups:history # the same, in private channels
      - im:history # the same, in someone's DM with the bot
      - im:write # nudges and exports, by DM
      - channels:read # who is in a public channel, and so may see its questions
      - groups:read # the same, for private channels
      - users:read # names, time zones and who is an admin
      - files:write # charts and exports
      - reactions:write # the tick on a recorded forecast, and the arrows on news
      - reactions:read # the arrows with which people count a reply as evidence
settings:
  event_subscriptions:
    bot_events:
      - message.channels
      - message.groups
      - message.im
      - reaction_added
      - reaction_removed
      - app_home_opened
      - member_joined_channel
      - member_left_channel
      - channel_unarchive
      - group_unarchive
      - channel_id_changed
  interactivity:
    is_enabled: true
  socket_mode_enabled: true
  org_deploy_enabled: false
  token_rotation_enabled: false
