"""Focus groups, and participants' interactions with a stimulus."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("answers", sa.Column("interactions", sa.JSON()))
    op.create_table(
        "focus_groups",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("code", sa.Text(), nullable=False, unique=True),
        sa.Column("mode", sa.Text(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("build_id", sa.Integer(), sa.ForeignKey("builds.id"), nullable=False),
        sa.Column("script", sa.Text(), nullable=False),
        sa.Column("step", sa.Integer(), nullable=False),
        sa.Column("furthest", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.Column("began_at", sa.Double()),
    )
    op.create_index("focus_groups_by_number", "focus_groups", ["mode", "number"], unique=True)
    op.create_table(
        "attendees",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("group_id", sa.Integer(), sa.ForeignKey("focus_groups.id"), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("token", sa.Text(), unique=True),
        sa.Column("role", sa.Text()),
        sa.Column("consented_at", sa.Double()),
    )
    op.create_index("attendees_by_number", "attendees", ["group_id", "number"], unique=True)
    op.create_table(
        "remarks",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("attendee_id", sa.Integer(), sa.ForeignKey("attendees.id"), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("content", sa.JSON(), nullable=False),
        sa.Column("furthest", sa.Integer(), nullable=False),
        sa.Column("received_at", sa.Double(), nullable=False),
    )
    op.create_index("remarks_by_key", "remarks", ["attendee_id", "key"], unique=True)
