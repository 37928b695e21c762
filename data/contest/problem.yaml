problem_format_version: legacy
name: @title@
uuid: @uuid@
validation: custom
