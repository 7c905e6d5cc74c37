"""What every package stands on: the state folder (`files`), the `config` and each project's `choices`, a `project`'s
identity, the `hosts`' facts, messages in both languages (`locale`), and `text` on its way in."""
