package sensors

import (
	"slices"
	"strings"
)

// The values of Catalogue.Hemisphere.
const (
	Northern = "northern"
	Southern = "southern"
)

// southernZones start the names of the zones that the tz database's zone.tab puts south of the equator.
var southernZones = strings.Fields(`
	Antarctica/ Australia/ America/Argentina/ Brazil/ Chile/ Africa/Blantyre Africa/Brazzaville Africa/Bujumbura
	Africa/Dar_es_Salaam Africa/Gaborone Africa/Harare Africa/Johannesburg Africa/Kigali Africa/Kinshasa Africa/Luanda
	Africa/Lubumbashi Africa/Lusaka Africa/Maputo Africa/Maseru Africa/Mbabane Africa/Nairobi Africa/Windhoek
	America/Araguaina America/Asuncion America/Bahia America/Belem America/Campo_Grande America/Coyhaique America/Cuiaba
	America/Eirunepe America/Fortaleza America/Guayaquil America/La_Paz America/Lima America/Maceio America/Manaus
	America/Montevideo America/Noronha America/Porto_Velho America/Punta_Arenas America/Recife America/Rio_Branco
	America/Santarem America/Santiago America/Sao_Paulo Asia/Dili Asia/Jakarta Asia/Jayapura Asia/Makassar
	Asia/Pontianak Atlantic/South_Georgia Atlantic/St_Helena Atlantic/Stanley Indian/Antananarivo Indian/Chagos
	Indian/Christmas Indian/Cocos Indian/Comoro Indian/Kerguelen Indian/Mahe Indian/Mauritius Indian/Mayotte
	Indian/Reunion Pacific/Apia Pacific/Auckland Pacific/Bougainville Pacific/Chatham Pacific/Easter Pacific/Efate
	Pacific/Fakaofo Pacific/Fiji Pacific/Funafuti Pacific/Galapagos Pacific/Gambier Pacific/Guadalcanal Pacific/Kanton
	Pacific/Marquesas Pacific/Nauru Pacific/Niue Pacific/Norfolk Pacific/Noumea Pacific/Pago_Pago Pacific/Pitcairn
	Pacific/Port_Moresby Pacific/Rarotonga Pacific/Tahiti Pacific/Tongatapu Pacific/Wallis America/Buenos_Aires NZ`)

// Southern reports whether the site has the southern hemisphere's seasons: by its Hemisphere,
// else by its places' mean latitude, else by its zone.
func (c *Catalogue) Southern() bool {
	if c.Hemisphere != "" {
		return c.Hemisphere == Southern
	}
	latitudes := 0.0
	for _, place := range c.Places {
		if place.Position != nil {
			latitudes += place.Position.Latitude
		}
	}
	if latitudes != 0 || c.Zone == nil {
		return latitudes < 0
	}
	return slices.ContainsFunc(southernZones, func(start string) bool { return strings.HasPrefix(c.Zone.String(), start) })
}
