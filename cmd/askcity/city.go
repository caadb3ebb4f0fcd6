package main

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"askcity/server/cluster"
)

// cityFlags are the flags with which a command asks a city of nodes in place of one site.
type cityFlags struct {
	cmd      *cobra.Command // nil for a command that has none of them
	login    cluster.Login
	deadline time.Duration
}

func (f *cityFlags) register(cmd *cobra.Command) {
	f.cmd = cmd
	flags := cmd.Flags()
	flags.StringVar(&f.login.URL, "nats", "", "ask the city at this NATS `address`, or several with commas; a login is read from ASKCITY_NATS_USERNAME and _PASSWORD, or _TOKEN")
	flags.StringVar(&f.login.CredentialsFile, "nats-creds", "", "a NATS credentials `file`")
	flags.StringVar(&f.login.CAFile, "nats-ca", "", "a PEM `file` of the authorities that sign the NATS servers' certificates")
	flags.StringVar(&f.login.CertFile, "nats-cert", "", "a PEM `file` with a client certificate for NATS")
	flags.StringVar(&f.login.KeyFile, "nats-key", "", "a PEM `file` with that certificate's key")
	flags.DurationVar(&f.deadline, "nats-deadline", cluster.DefaultDeadline, "how long to wait for a node before its places are undecided")
}

func (f *cityFlags) wanted() bool { return f.cmd != nil && f.cmd.Flags().Changed("nats") }

// node returns the name under which the command is to join the city, if any.
func (f *cityFlags) node() string {
	name, _ := f.cmd.Flags().GetString("node") // most commands have no such flag
	return name
}

func (f *cityFlags) check() error {
	for _, name := range []string{"node", "nats-creds", "nats-ca", "nats-cert", "nats-key", "nats-deadline"} {
		if f.cmd != nil && f.cmd.Flags().Changed(name) && !f.wanted() {
			return fmt.Errorf("--%s needs --nats", name)
		}
	}
	switch {
	case !f.wanted():
		return nil
	case f.deadline < 10*time.Millisecond || f.deadline > time.Minute:
		return errors.New("--nats-deadline must be from 10ms to 1m")
	case f.cmd.Flags().Changed("node") && !f.cmd.Flags().Changed("site"):
		return errors.New("--node needs --site, the folder that the node serves")
	case f.cmd.Flags().Changed("node"):
		return cluster.CheckName(f.node())
	}
	return nil
}

// configDir keeps the watches and definitions of someone who asks a city, and names no site,
// apart from the demo's and from another city's.
func (f *cityFlags) configDir(dir string) string {
	if !f.wanted() || f.node() != "" {
		return dir
	}
	return filepath.Join(dir, "cities", fmt.Sprintf("%.6x", sha256.Sum256([]byte(f.login.URL))))
}

// connect gives an open site its connection, and its city unless it has first to join as a node.
func (f *cityFlags) connect(s *openSite) (err error) {
	login, name, log := f.login, "askcity", slog.New(slog.DiscardHandler)
	login.Username, login.Password, login.Token = os.Getenv("ASKCITY_NATS_USERNAME"), os.Getenv("ASKCITY_NATS_PASSWORD"), os.Getenv("ASKCITY_NATS_TOKEN")
	if f.cmd.Flags().Lookup("node") != nil { // a server has a log
		name, log = "askcity "+f.node(), slog.New(slog.NewTextHandler(f.cmd.ErrOrStderr(), nil))
	}
	if s.nats, err = cluster.Connect(login, name, log); err != nil {
		return err
	}
	if s.cityOptions.Deadline = f.deadline; f.node() != "" {
		return nil
	}
	s.cityOptions.Definitions = func() (*cluster.Definitions, error) {
		own, err := s.own.Catalogue()
		if err != nil {
			return nil, err
		}
		return &cluster.Definitions{Virtuals: own.Virtuals, Periods: own.Periods, Prices: own.Prices, Hemisphere: own.Hemisphere}, nil
	}
	return s.openCity(f.cmd.Context())
}

// openCity has questions go to the city from now on.
func (s *openSite) openCity(ctx context.Context) (err error) {
	if s.city, err = cluster.Open(ctx, s.nats, s.cityOptions); err == nil {
		s.asked = s.city
	}
	return err
}

func (s *openSite) disconnect() {
	if s.city != nil {
		s.city.Close()
	}
	if s.nats != nil {
		s.nats.Close()
	}
}

// request asks an outside service over NATS.
func (s *openSite) request(ctx context.Context, subject string, body []byte) ([]byte, error) {
	reply, err := s.nats.RequestWithContext(ctx, subject, body)
	if err != nil {
		return nil, err
	}
	return reply.Data, nil
}
