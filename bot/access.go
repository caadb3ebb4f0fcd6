package bot

import (
	"context"
	"slices"

	"github.com/bwmarrin/discordgo"

	"askcity/planner/plan"
)

// An origin is who acts, and where.
type origin struct {
	user, server, channel string            // the server is empty in a DM
	member                *discordgo.Member // where the event itself gives their roles in that server
}

// address is the assistant's name for the channel, which its watches store.
func (o origin) address() string { return o.server + "/" + o.channel }

func (s Settings) lists(server string) bool { return slices.Contains(s.Servers, ID{server}) }

// access says what a person may do at this moment. In a server it goes by their roles there, and
// in a DM by those in all the listed servers. Nothing is cached.
func (b *Bot) access(ctx context.Context, settings Settings, from origin) (asker plan.Asker, allowed bool, err error) {
	asker.ID = from.user
	for _, server := range settings.Servers {
		if from.server != "" && from.server != server.digits {
			continue
		}
		member := from.member
		if from.server == "" || member == nil {
			if member, err = b.rest.GuildMember(server.digits, from.user, discordgo.WithContext(ctx)); outOfReach(err) {
				continue
			} else if err != nil {
				return plan.Asker{}, false, err
			}
		}
		if member.Pending { // they have yet to accept the server's rules
			continue
		}
		holds := func(role ID) bool { return role == server || slices.Contains(member.Roles, role.digits) } // @everyone has the server's ID
		allowed = true
		asker.PersonalData = asker.PersonalData || slices.ContainsFunc(settings.PersonalDataRoles, holds)
		asker.Define = asker.Define || slices.ContainsFunc(settings.DefineRoles, holds)
	}
	return asker, allowed, nil
}
